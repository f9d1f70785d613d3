import multiprocessing

import numpy as np
import pytest
import torch

from classifiers.posts import onnx_runtime
from classifiers.posts.network import Network, pack
from classifiers.posts.torch_runtime import TorchRuntime

WINDOWS = [np.random.default_rng(size).integers(0, 200, size) for size in [40, 3, 256, 41, 9] * 6]


@pytest.fixture
def model(tiny_encoder):
    torch.manual_seed(0)
    network = Network(tiny_encoder.shape(), tiny_encoder.weights())
    return tiny_encoder.shape(), {name: weight.numpy() for name, weight in network.state_dict().items()}


def gap(runtime, model):
    """The mean distance from running each window alone in full precision."""
    network = Network(*model).eval()
    expected = [network(pack([window], 1)).detach().numpy() for window in WINDOWS]
    return np.abs(np.concatenate(runtime.start(WINDOWS)()) - np.concatenate(expected)).mean()


def test_the_packed_encoder_computes_what_transformers_does(tiny_encoder, model):
    from transformers import BertModel

    theirs = BertModel.from_pretrained(tiny_encoder.file("config.json").parent)
    batch = pack(WINDOWS[:5], 8)
    ours = Network(*model).eval().encode(batch)
    for window, at in zip(WINDOWS, batch.offsets, strict=False):
        expected = theirs(torch.from_numpy(window)[None]).last_hidden_state[0]
        torch.testing.assert_close(ours[at : at + len(window)], expected, atol=1e-4, rtol=0)


def test_the_exact_graph_computes_what_torch_does(model):
    assert gap(onnx_runtime.OnnxRuntime(*model, threads=2, exact=True), model) < 1e-5


def test_batching_in_torch_changes_nothing(model):
    assert gap(TorchRuntime(*model, "cpu", half=False), model) < 1e-5


@pytest.mark.parametrize(
    "device",
    ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))],
)
def test_half_precision_stays_close_to_full(model, device):
    assert gap(TorchRuntime(*model, device, half=True), model) < 0.005


@pytest.mark.parametrize("unsigned", [False, True])
def test_eight_bits_stay_close_to_full_precision(model, monkeypatch, unsigned):
    if unsigned:
        monkeypatch.setattr(onnx_runtime, "signed_products_overflow", lambda: True)
    assert gap(onnx_runtime.OnnxRuntime(*model, threads=2), model) < 0.02


def test_every_thread_gives_the_same_rows(model):
    one, many = (onnx_runtime.OnnxRuntime(*model, threads).start(WINDOWS)() for threads in (1, 10))
    assert all(map(np.array_equal, one, many))


def test_a_runtime_that_has_run_still_runs_after_a_fork(model):
    runtime = onnx_runtime.OnnxRuntime(*model, threads=2)
    runtime.start(WINDOWS)()
    child = multiprocessing.get_context("fork").Process(target=lambda: runtime.start(WINDOWS)())
    child.start()
    child.join(30)
    child.kill()
    assert child.exitcode == 0
