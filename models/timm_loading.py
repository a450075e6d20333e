"""Loading a timm network, and refusing weights that do not fit it.

Where timm drops a classifier, it stops checking the other weights, and only logs what PyTorch
reported. It has no option or hook to get that report, so PyTorch's loader is wrapped meanwhile.
"""

import re
from pathlib import Path
from typing import Any
from unittest import mock

import torch

from shortlist.core import InputError

_HEAD = re.compile("head|fc|classifier|logits")


def load_timm(folder: Path, **options: Any) -> Any:
    import timm

    load, reports = torch.nn.Module.load_state_dict, []

    def reporting(*given: Any, **named: Any) -> Any:
        reports.append(load(*given, **named))
        return reports[-1]

    with mock.patch.object(torch.nn.Module, "load_state_dict", reporting):
        module = timm.create_model(f"local-dir:{folder}", pretrained=True, **options)
    body = {name for name, _ in module.named_children() if not _HEAD.search(name)}
    for report in reports:
        spare = [key for key in report.unexpected_keys if key.partition(".")[0] in body]
        if unfitting := [*report.missing_keys, *spare]:
            raise InputError(f"its weights do not fit its architecture, from {unfitting[0]} on")
    return module
