"""DINOv2's transformer blocks in 8-bit integers, on ONNX Runtime.

One scale for a whole photo cannot hold DINOv2's outliers. A few channels are far larger than the
rest, so their size is moved into the weights, as in SmoothQuant (Xiao and others, 2023). A few
tokens are too, so each is scaled by its own peak. Photos go through one at a time, and so a
photo's features do not depend on its batch.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper

from shortlist.core.numerics.arrays import Floats

_FUSED = "com.microsoft"
_LEAST_PEAK = np.array(1, np.float32)
_MOVED = 0.6
"""The share of a channel's range, on a log scale, that goes into the weights."""


@dataclass(frozen=True)
class _Product:
    weights: Floats
    """A row for each output."""
    bias: Floats

    @staticmethod
    def of(*layers: Any) -> "_Product":
        weights, bias = (
            torch.cat([getattr(it, part) for it in layers]) for part in ("weight", "bias")
        )
        return _Product(_array(weights), _array(bias))

    def taking(self, centre: Floats, scale: Floats) -> "_Product":
        """The same of an input that has become (x − centre) / scale."""
        return _Product(self.weights * scale, self.bias + self.weights @ centre)

    def giving(self, centre: Floats, scale: Floats) -> "_Product":
        """The same layer, with its output as (y − centre) / scale."""
        return _Product(self.weights / scale[:, None], (self.bias - centre) / scale)

    def times(self, factors: Floats) -> "_Product":
        return _Product(self.weights * factors[:, None], self.bias * factors)

    def evening(self, seen: Floats) -> tuple[Floats, Floats]:
        """A centre and a scale for each channel, which share its range with the weights."""
        low, high = seen
        rows = self.weights / np.abs(self.weights).max(axis=1, keepdims=True).clip(1e-12)
        spread = np.maximum(high - low, 0.05 * np.median(high - low) + 1e-6)
        return (low + high) / 2, spread**_MOVED / np.abs(rows).max(axis=0).clip(1e-3) ** (
            1 - _MOVED
        )


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Gives the name of its output."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator} {len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant {len(self.constants)}"))
        return str(self.constants[-1].name)

    def product(self, tokens: str, product: _Product, *, with_bias: bool = True) -> str:
        scales = np.abs(product.weights).max(axis=1).clip(1e-12) / 127
        whole = np.rint(product.weights.T / scales).astype(np.int8)
        more = ("", product.bias) if with_bias else ()
        return self.add("DynamicQuantizeMatMul", tokens, whole, scales, *more, domain=_FUSED)

    def product_by_token(self, tokens: str, product: _Product) -> str:
        peaks = self.add("Max", self.add("ReduceMax", tokens, np.array([-1])), _LEAST_PEAK)
        result = self.product(self.add("Div", tokens, peaks), product, with_bias=False)
        return self.add("Add", self.add("Mul", result, peaks), product.bias)

    def normed(self, tokens: str, norm: Any, centre: Floats, scale: Floats) -> str:
        gain, shift = _array(norm.weight) / scale, (_array(norm.bias) - centre) / scale
        return self.add("LayerNormalization", tokens, gain, shift, epsilon=norm.eps)


def _array(tensor: torch.Tensor) -> Floats:
    return tensor.detach().cpu().numpy()


def _linear_layers(module: Any) -> list[torch.nn.Linear]:
    return [each for each in module.modules() if isinstance(each, torch.nn.Linear)]


@contextmanager
def ranges_seen(backbone: Any) -> Iterator[dict[Any, Floats]]:
    """By linear layer: each input channel's least and greatest, in the batch that is run inside."""
    seen = {}

    def note(layer: Any, inputs: tuple[torch.Tensor]) -> None:
        seen[layer] = _array(torch.stack(inputs[0].flatten(0, 1).aminmax(dim=0)))

    hooks = [layer.register_forward_pre_hook(note) for layer in _linear_layers(backbone.encoder)]
    try:
        yield seen
    finally:
        for hook in hooks:
            hook.remove()


def _add_block(
    graph: _Graph, tokens: str, block: Any, n_heads: int, seen: dict[Any, Floats]
) -> str:
    query, key, value, mixing, widening, narrowing = _linear_layers(block)
    before = _Product.of(query, key, value).evening(seen[query])
    mix = _Product.of(mixing).times(_array(block.layer_scale1.lambda1))
    # Attention takes weighted means of the values, so evening those evens its output.
    after = mix.evening(seen[mixing])
    products = _Product.of(query), _Product.of(key), _Product.of(value).giving(*after)
    normed = graph.normed(tokens, block.norm1, *before)
    parts = [graph.product(normed, each.taking(*before)) for each in products]
    attended = graph.add("MultiHeadAttention", *parts, num_heads=n_heads, domain=_FUSED)
    tokens = graph.add("Add", tokens, graph.product(attended, mix.taking(*after)))

    before = (widen := _Product.of(widening)).evening(seen[widening])
    wide = graph.product(graph.normed(tokens, block.norm2, *before), widen.taking(*before))
    narrow = _Product.of(narrowing).times(_array(block.layer_scale2.lambda1))
    narrowed = graph.product_by_token(graph.add("Gelu", wide, domain=_FUSED), narrow)
    return graph.add("Add", tokens, narrowed)


class Int8Blocks:
    """The blocks that turn a batch of embedded photos into their tokens at some depths."""

    def __init__(self, backbone: Any, depths: Sequence[int], seen: dict[Any, Floats]) -> None:
        graph, states = _Graph(), ["tokens"]
        for block in backbone.encoder.layer:
            states.append(
                _add_block(graph, states[-1], block, backbone.config.num_attention_heads, seen)
            )
        shape = [1, "length", backbone.config.hidden_size]
        given, *taken = (
            helper.make_tensor_value_info(states[at], TensorProto.FLOAT, shape)
            for at in (0, *depths)
        )
        model = helper.make_model(
            helper.make_graph(graph.nodes, "blocks", [given], taken, graph.constants),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(_FUSED, 1)],
            ir_version=10,
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # A photo for each core is quicker than a part of one.
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, ["CPUExecutionProvider"]
        )

    def __call__(self, embedded: torch.Tensor) -> list[torch.Tensor]:
        def through(tokens: Floats) -> Any:
            return self._session.run(None, {"tokens": tokens[None]})

        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            by_depth = zip(*pool.map(through, embedded.contiguous().numpy()), strict=True)
            return [torch.from_numpy(np.concatenate(states)) for states in by_depth]
