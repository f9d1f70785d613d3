import torch
from torch import nn

from classifiers.methods.neural.batches import pad
from classifiers.methods.stressors.bilstm import BiLSTM


@torch.no_grad()
def test_a_padded_sequence_reads_as_torchs_own_bidirectional_lstm_reads_it_alone():
    torch.manual_seed(0)
    ours, theirs = BiLSTM(3, 4), nn.LSTM(3, 4, bidirectional=True)
    backwards = {f"{name}_reverse": weight for name, weight in ours.backwards.state_dict().items()}
    theirs.load_state_dict(ours.forwards.state_dict() | backwards)
    short = torch.randn(2, 3)
    batch = pad([short, torch.randn(5, 3)])
    rows, (ends, _) = theirs(short)
    torch.testing.assert_close(ours(*batch)[0, :2], rows)
    torch.testing.assert_close(ours.summary(*batch)[0], ends.flatten())
