"""A drop-in for the classification metrics of scikit-learn 1.9: `from confmat import metrics`.

Signatures, return types and values are scikit-learn's. Where its convention hides a mistake, there is also a
warning; where it has a plain bug, the answer is right or is an error. Any other name, such as `make_scorer`, is
scikit-learn's own, where that is installed.

>>> from confmat import metrics
>>> metrics.confusion_matrix([0, 1, 1], [0, 1, 0]).tolist()
[[1, 0], [1, 1]]
"""

from typing import TYPE_CHECKING, Any

from confmat.metrics import _forwarding
from confmat.metrics._by_class import (
    f1_score,
    fbeta_score,
    jaccard_score,
    npv_score,
    precision_recall_fscore_support,
    precision_score,
    recall_score,
    specificity_score,
)
from confmat.metrics._curves import (
    auc,
    confusion_matrix_at_thresholds,
    det_curve,
    metric_at_thresholds,
    precision_recall_curve,
    roc_curve,
)
from confmat.metrics._display import ConfusionMatrixDisplay
from confmat.metrics._probabilities import brier_score_loss, log_loss, top_k_accuracy_score
from confmat.metrics._ranking import average_precision_score, roc_auc_score
from confmat.metrics._report import classification_report
from confmat.metrics._warning import UndefinedMetricWarning
from confmat.metrics._whole import (
    accuracy_score,
    balanced_accuracy_score,
    class_likelihood_ratios,
    cohen_kappa_score,
    confusion_matrix,
    hamming_loss,
    matthews_corrcoef,
    multilabel_confusion_matrix,
    zero_one_loss,
)

__all__ = [
    "ConfusionMatrixDisplay",
    "UndefinedMetricWarning",
    "accuracy_score",
    "auc",
    "average_precision_score",
    "balanced_accuracy_score",
    "brier_score_loss",
    "class_likelihood_ratios",
    "classification_report",
    "cohen_kappa_score",
    "confusion_matrix",
    "confusion_matrix_at_thresholds",
    "det_curve",
    "f1_score",
    "fbeta_score",
    "hamming_loss",
    "jaccard_score",
    "log_loss",
    "matthews_corrcoef",
    "metric_at_thresholds",
    "multilabel_confusion_matrix",
    "npv_score",
    "precision_recall_curve",
    "precision_recall_fscore_support",
    "precision_score",
    "recall_score",
    "roc_auc_score",
    "roc_curve",
    "specificity_score",
    "top_k_accuracy_score",
    "zero_one_loss",
]
_OWN = tuple(__all__)
if not TYPE_CHECKING:
    del __all__  # so that `import *` asks `__getattr__`, and gets scikit-learn's names too


def __getattr__(name: str) -> Any:
    return _forwarding.find(__name__, name, _OWN)


def __dir__() -> list[str]:
    """Only our own public names. With scikit-learn's, a tool that reads each of them would import it."""
    return [*_OWN, *(name for name in globals() if name.startswith("__"))]
