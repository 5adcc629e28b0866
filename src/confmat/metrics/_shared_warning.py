"""For programs that have imported scikit-learn. The class has a module so that workers can pickle it."""

from sklearn import exceptions

from confmat.metrics import _warning


class UndefinedMetricWarning(_warning.UndefinedMetricWarning, exceptions.UndefinedMetricWarning):  # type: ignore[misc]
    """Both confmat's warning and scikit-learn's, so that a filter on either catches it."""
