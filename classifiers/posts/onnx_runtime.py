"""The fast path on a CPU: the network in 8-bit integers, on ONNX Runtime.

The graph is laid out from the weights at load time. That takes less time than importing torch would, and
leaves no exported file to go stale.
"""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from classifiers.posts.encoders import Shape, Weights
from classifiers.posts.windows import Ints, Rows

_MOST_SESSIONS = 8
"""Threads that share a session share its buffers too, which spoils their caches and costs a fifth of the
speed. But each session holds its own copy of the weights."""

_GELU_DIP, _GELU_ZERO = 0.17, 24
"""How far GELU can go below zero, and how many of the 256 steps are kept for that."""


class OnnxRuntime:
    """Runs each window alone, one to a core: there is no padding, and no batch to depend on."""

    def __init__(self, shape: Shape, weights: Weights, threads: int, exact: bool = False) -> None:
        self._words, self._positions = weights["words.weight"], weights["positions.weight"]
        precision = "float" if exact else "unsigned" if signed_products_overflow() else "signed"
        graph = _NetworkGraph(shape, weights, precision)
        self._sessions = cycle([graph.session() for _ in range(1 if exact else min(threads, _MOST_SESSIONS))])
        self._own = threading.local()
        # One for each process, since a fork leaves a pool's threads behind.
        self._pools: dict[int, ThreadPoolExecutor] = defaultdict(partial(ThreadPoolExecutor, threads))

    def start(self, windows: Sequence[Ints]) -> Callable[[], list[Rows]]:
        return partial(list, self._pools[os.getpid()].map(self._run, windows))

    def _run(self, ids: Ints) -> Rows:
        if not hasattr(self._own, "session"):
            self._own.session = next(self._sessions)
        embedded = self._words[ids] + self._positions[: len(ids)]
        return self._own.session.run(None, {"input": embedded[None]})[0][0]


def signed_products_overflow() -> bool:
    """Signed 8-bit weights are faster than unsigned ones, but overflow on x86 processors without VNNI."""
    graph, ones = _Graph("signed"), np.ones((64, 64), np.float32)
    graph.linear_by_token(graph.linear("input", ones, ones[0]), ones, ones[0])
    return not np.allclose(graph.session().run(None, {"input": ones[None]})[0], 64 * 65 + 1, rtol=0.01)


class _Graph:
    """From a tensor named "input" to the output of the last node."""

    def __init__(self, precision: str) -> None:
        self._precision = precision
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def session(self) -> Any:
        # Read once, when the library starts. It otherwise reports usage to its maker.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        ends = ("input", self._nodes[-1].output[0])
        first, last = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, None, None]) for name in ends
        )
        graph = helper.make_graph(self._nodes, "posts", [first], [last], self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every length of window.
        return onnxruntime.InferenceSession(
            helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString(),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # The fused kernel is five times slower.
        )

    def linear(self, states: str, weight: Rows, bias: Rows) -> str:
        if self._precision == "float":
            return self._node("Add", self._node("MatMul", states, weight.T), bias)
        return self._fused("DynamicQuantizeMatMul", states, *self._quantised(weight), bias)

    def linear_by_token(self, states: str, weight: Rows, bias: Rows, after_gelu: bool = False) -> str:
        """Scales each token apart, for states in which a few tokens are huge."""
        if self._precision == "float":
            return self.linear(states, weight, bias)
        zero, least = (_GELU_ZERO, _GELU_DIP / _GELU_ZERO) if after_gelu else (128, 1e-5)
        largest = self._node("ReduceMax", states if after_gelu else self._node("Abs", states), axes=[-1])
        steps = self._node("Max", self._node("Div", largest, _scalar(255 - zero)), _scalar(least))
        listed = self._node("Reshape", steps, np.array([-1]))
        zeros = self._node("Expand", np.array([zero], np.uint8), self._node("Shape", listed))
        rounded = self._node("QuantizeLinear", states, listed, zeros, axis=1)
        table, scales, its_zero = self._quantised(weight)
        product = self._fused(
            "MatMulIntegerToFloat", rounded, table, _scalar(1), scales, np.array(zero, np.uint8), its_zero
        )
        return self._node("Add", self._node("Mul", product, steps), bias)

    def _quantised(self, weight: Rows) -> tuple[np.ndarray, Rows, np.ndarray]:
        """In 8 bits, with a scale for each output, and the number that stands for zero."""
        scales = np.maximum(np.abs(weight).max(1), 1e-12) / 127
        zero, kind = (128, np.uint8) if self._precision == "unsigned" else (0, np.int8)
        return (np.rint(weight.T / scales) + zero).astype(kind), scales, np.array(zero, kind)

    def _fused(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        return self._node(operator, *inputs, domain="com.microsoft", **attributes)

    def _node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name


class _NetworkGraph(_Graph):
    """Mirrors `Network`, from the embeddings on."""

    def __init__(self, shape: Shape, weights: Weights, precision: str) -> None:
        super().__init__(precision)
        self._shape, self._weights = shape, weights
        norm = "norm"
        states = self._norm("input", norm)
        for layer in range(self._shape.layers):
            states = self._layer(states, f"layers.{layer}", norm)
            norm = f"layers.{layer}.down_norm"
        hidden = self._fused("Gelu", self.linear(*self._evened(states, "head_hidden", norm)))
        weight, bias = self._weights["head_out.weight"], self._weights["head_out.bias"]
        self._node("Add", self._node("MatMul", self._node("Add", states, hidden), weight.T), bias)

    def _layer(self, states: str, name: str, last_norm: str) -> str:
        attended = self._attend(self.linear(*self._evened(states, f"{name}.qkv", last_norm)))
        mixed = self.linear(attended, *self._affine(f"{name}.mix"))
        states = self._norm(self._node("Add", states, mixed), f"{name}.mix_norm")
        raised = self.linear_by_token(*self._evened(states, f"{name}.up", f"{name}.mix_norm"))
        bent = self._fused("Gelu", raised)
        lowered = self.linear_by_token(bent, *self._affine(f"{name}.down"), after_gelu=True)
        return self._norm(self._node("Add", states, lowered), f"{name}.down_norm")

    def _attend(self, qkv: str) -> str:
        """Spelt out, which is faster on heads this narrow than the fused operator is."""
        heads, width = self._shape.heads, self._shape.width
        by_head = self._node("Reshape", qkv, np.array([-1, 3 * heads, width // heads]))
        query, key, value = parts = [qkv + part for part in "qkv"]
        self._nodes.append(
            helper.make_node("Split", [self._node("Transpose", by_head, perm=[1, 0, 2])], parts)
        )
        scores = self._fused("FusedMatMul", query, key, transB=1, alpha=(width // heads) ** -0.5)
        attended = self._node("MatMul", self._node("Softmax", scores), value)
        return self._node(
            "Reshape", self._node("Transpose", attended, perm=[1, 0, 2]), np.array([1, -1, width])
        )

    def _norm(self, states: str, name: str) -> str:
        return self._node("LayerNormalization", states, *self._affine(name), epsilon=self._shape.epsilon)

    def _evened(self, states: str, name: str, norm: str) -> tuple[str, Rows, Rows]:
        """A norm makes a few columns so huge that they use up the 8 bits. The weights take on a part."""
        weight, bias = self._affine(name)
        gain, shift = np.abs(self._affine(norm))
        sizes = np.sqrt(np.maximum((gain + shift / 3) / np.median(gain), 1))
        return self._node("Mul", states, 1 / sizes), weight * sizes, bias

    def _affine(self, name: str) -> tuple[Rows, Rows]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


def _scalar(number: float) -> Rows:
    return np.full(1, number, np.float32)
