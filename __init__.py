"""Shortlist: classifier uncertainty and set-valued prediction.

The names here do whole jobs. The engine is `shortlist.core`, files are read and written by
`shortlist.data`, and charts come from `shortlist.charts`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shortlist.api.auditing import AuditReport, audit
    from shortlist.api.dashboard import Dashboard, open_dashboard
    from shortlist.api.estimator import SetClassifier
    from shortlist.api.photos import IdentifiedPhotos, TrainedModel, identify, score_photos, train
    from shortlist.api.surveys import Survey
    from shortlist.api.views import View, view

__version__ = "0.1.0"
__all__ = [
    "AuditReport",
    "Dashboard",
    "IdentifiedPhotos",
    "SetClassifier",
    "Survey",
    "TrainedModel",
    "View",
    "audit",
    "identify",
    "open_dashboard",
    "score_photos",
    "train",
    "view",
]

_MODULES = {
    "auditing": ("AuditReport", "audit"),
    "dashboard": ("Dashboard", "open_dashboard"),
    "estimator": ("SetClassifier",),
    "photos": ("IdentifiedPhotos", "TrainedModel", "identify", "score_photos", "train"),
    "surveys": ("Survey",),
    "views": ("View", "view"),
}


def __getattr__(name: str) -> object:
    """Each is imported on first use, so that a program that needs only the engine starts fast."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"shortlist.api.{module}"), name)
    raise AttributeError(f"module 'shortlist' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
