"""The warning for 0/0."""

import sys

from confmat.errors import ConfmatWarning, warn


class UndefinedMetricWarning(ConfmatWarning):
    """A metric was 0/0, and was given the value that scikit-learn gives it.

    A filter on scikit-learn's class of this name catches it too.

    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("ignore", UndefinedMetricWarning)
    """


def warn_undefined(message: str) -> None:
    """A program that filters on scikit-learn's class has imported it. No other needs it, so we never do."""
    theirs = getattr(sys.modules.get("sklearn.exceptions"), "UndefinedMetricWarning", UndefinedMetricWarning)
    if theirs is UndefinedMetricWarning:
        warn(message, UndefinedMetricWarning)
    else:
        from confmat.metrics import _shared_warning

        warn(message, _shared_warning.UndefinedMetricWarning)
