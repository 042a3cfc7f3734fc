"""The trainer, with early stopping, and metrics. PyTorch leaves these to you."""

from .metrics import accuracy, macro_f1, rmse
from .trainer import Trainer, cosine_rate

__all__ = ["Trainer", "accuracy", "cosine_rate", "macro_f1", "rmse"]
