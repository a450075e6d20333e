"""The quickest arithmetic that gives DINOv2's features rightly on this device."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy

import torch
from PIL import Image

from shortlist.models.devices import asked_precision, using
from shortlist.models.layers import PooledLayers

_MOST_ERROR = 0.15
"""As a share of the distance between two unlike photos' features. Sound paths stay under half."""
_Prepare = Callable[[Image.Image], torch.Tensor]


def _candidates(device: str, *, quick: bool) -> list[str]:
    """The quickest first.

    A processor with instructions for bfloat16 has quicker ones for int8, and a fixed order keeps
    the scores the same from one start to the next. Without those instructions, bfloat16 is several
    times slower than float32.
    """
    has_bfloat16 = device == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
    usual = ["int8" if device == "cpu" else "float16"] * quick + ["bfloat16"] * has_bfloat16
    if not (asked := asked_precision()):
        return usual
    is_possible = asked in ("bfloat16", *usual) or (asked == "float16" and quick)
    return [asked] * is_possible


def quickest(exact: PooledLayers, prepare: _Prepare, device: str, *, quick: bool) -> PooledLayers:
    """Only a `quick` model takes int8 or float16, so that earlier ones keep their scores."""
    candidates, config = _candidates(device, quick=quick), exact.backbone.config
    if config.use_swiglu_ffn or config.hidden_act != "gelu" or not config.qkv_bias:
        candidates = [each for each in candidates if each != "int8"]
    if not candidates:
        return exact
    from sklearn.datasets import load_sample_images

    from shortlist.models.int8 import Int8Blocks, ranges_seen

    def in_int8() -> PooledLayers:
        blocks = exact.backbone.encoder
        copy = deepcopy(exact, {id(blocks): torch.nn.Identity()})  # Its weights are not needed.
        copy.blocks, copy.precision = Int8Blocks(exact.backbone, exact.depths, seen), "int8"
        return copy

    photos = torch.stack([prepare(Image.fromarray(each)) for each in load_sample_images().images])
    with using(device), torch.no_grad():
        exact.eval().to(device)
        with ranges_seen(exact.backbone) as seen:
            right = exact(photos := photos.to(device))
        for precision in candidates:
            with suppress(RuntimeError):  # The device lacks the arithmetic.
                quicker = in_int8() if precision == "int8" else exact.halved(precision)
                error = (quicker(photos) - right).norm(dim=1).max() / (right[0] - right[1]).norm()
                if error < _MOST_ERROR:
                    return quicker
    return exact
