"""scikit-learn's `metrics.cluster`, so that imports from it need no other change."""

from typing import Any

from confmat.metrics import _forwarding


def __getattr__(name: str) -> Any:
    return _forwarding.find(__name__, name)
