import torch

from classifiers.methods.neural.batches import pad
from classifiers.methods.neural.cnn import TextCNN


def test_a_sequence_reads_the_same_alone_and_beside_a_longer_one():
    torch.manual_seed(0)
    network = TextCNN(5, 7, (1, 4))
    sequences = [torch.randn(length, 5) for length in (2, 9, 0)]
    alone = torch.cat([network(*pad([sequence])) for sequence in sequences])
    torch.testing.assert_close(network(*pad(sequences)), alone)
