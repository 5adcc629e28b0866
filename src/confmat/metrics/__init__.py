"""A drop-in for the classification metrics of scikit-learn 1.9: `from confmat import metrics`.

Signatures, return types and values are scikit-learn's. Where its convention hides a mistake, there is also a
warning; where it has a plain bug, the answer is right or is an error.

>>> from confmat import metrics
>>> metrics.confusion_matrix([0, 1, 1], [0, 1, 0]).tolist()
[[1, 0], [1, 1]]
"""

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
from confmat.metrics._targets import UndefinedMetricWarning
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


def __dir__() -> list[str]:
    """The public names, without the private modules that they come from."""
    return [*__all__, *(name for name in globals() if name.startswith("__"))]
