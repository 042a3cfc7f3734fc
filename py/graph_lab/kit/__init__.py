"""What a panel is made of. A course's own panel needs only the names here."""

from . import charts, controls
from .panel import Action, Metric, Panel, Preset, Work
from .settings import Settings
from .training import History, PacedSettings, TrainingPanel

__all__ = [
    "Action",
    "History",
    "Metric",
    "PacedSettings",
    "Panel",
    "Preset",
    "Settings",
    "TrainingPanel",
    "Work",
    "charts",
    "controls",
]
