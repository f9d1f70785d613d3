import torch

from classifiers.methods.neural.batches import pad
from classifiers.methods.neural.cnn import TextCNN


def test_a_sequence_reads_the_same_alone_and_beside_a_longer_one():
    torch.manual_seed(0)
    network = TextCNN(5, 7, (1, 4))
    sequences = [torch.randn(length, 5) for length in (2, 9, 0)]
    alone = torch.cat([network(*pad([sequence])) for sequence in sequences])
    torch.testing.assert_close(network(*pad(sequences)), alone)


def test_the_fast_way_through_long_texts_gives_the_same_peaks_and_gradients():
    torch.manual_seed(0)
    network, words = TextCNN(5, 7, (3, 4)), torch.nn.Embedding(99, 5, padding_idx=0)
    numbers, mask = pad([[3, 4], list(range(2, 40))])
    weights = [*network.parameters(), words.weight]
    plain, fast = network(words(numbers), mask), network.read_long(words, numbers, mask)
    torch.testing.assert_close(fast, plain)
    torch.testing.assert_close(
        *(torch.autograd.grad(peaks.square().sum(), weights) for peaks in (fast, plain))
    )
    with torch.no_grad():
        torch.testing.assert_close(network.read_long(words, numbers, mask), plain)
