"""What users can ask of any one model, whether it gives labels, tags or scores."""

from abc import abstractmethod
from typing import Unpack

from confmat.errors import ConfmatError, plural, warn
from confmat.queries.parsing import name_of_metric
from confmat.results.common.estimates import Spread
from confmat.results.common.result import Storable
from confmat.stats.spread import variation
from confmat.typing import MetricName, MetricOptions


class OneModel(Storable):
    @abstractmethod
    def metric(self, name: MetricName, **keywords: Unpack[MetricOptions]) -> float: ...

    def spread(self, name: MetricName, **keywords: Unpack[MetricOptions]) -> Spread:
        """A metric's mean and standard deviation over the groups of `by`, as cross-validation is reported.

        It takes the keywords of `metric`. A group where the metric is undefined is left out, with a warning.

        >>> import confmat
        >>> confmat.count([1, 1, 0, 0], [1, 1, 0, 1], by=["a", "a", "b", "b"]).spread("accuracy").mean
        0.75
        """
        if not self.groups:
            raise ConfmatError("A spread is over groups, such as folds. Count with by= first.")
        found = variation({key: group.metric(name, **keywords) for key, group in self.groups.items()})
        if undefined := len(self.groups) - found.groups:
            warn(f"{name_of_metric(name)} is undefined in {plural(undefined, 'group')}, which its spread leaves out.")
        return Spread(*found)
