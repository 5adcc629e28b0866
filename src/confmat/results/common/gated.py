"""What users can ask of any comparison, whether of labels or of scores."""

from abc import abstractmethod
from typing import Any

from confmat.queries.settings import Settings
from confmat.results.common.difference_summary import DifferenceSummary
from confmat.results.common.result import Result
from confmat.typing import Verdict


class Gated(Result):
    @abstractmethod
    def _summarize(self, settings: Settings) -> DifferenceSummary[Any]: ...

    def failures(self, confidence: float = 0.95, *, tolerance: float = 0.0) -> list[str]:
        """Each way in which the candidate is clearly worse, in words. Empty if there is none.

        Labels are tested in accuracy, macro F1 and each class's recall. Scores are tested in ROC AUC and average
        precision, and probabilities in log loss and the Brier score too.

        Args:
            confidence: One less the chance of a false alarm, which all the tests share.
            tolerance: A fall counts only if it is clearly larger than this, in the metric's own unit.

        >>> import confmat
        >>> c = confmat.compare([0, 1] * 5000, [0, 1] * 5000, [1, 0] * 4 + [0, 1] * 4996)
        >>> c.failures()[0], c.failures(tolerance=0.005)
        ('accuracy fell from 1.0000 to 0.9992 (p = 0.0078)', [])
        """
        return self._summarize(Settings.of(confidence=confidence).tolerating(tolerance)).failures

    def verdict(self, confidence: float = 0.95, *, tolerance: float = 0.0) -> Verdict:
        """Whether the candidate is "better", "worse", "mixed" or "unclear", by the tests of `failures`."""
        return self._summarize(Settings.of(confidence=confidence).tolerating(tolerance)).verdict
