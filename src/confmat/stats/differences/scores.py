"""The second model's value less the first's, for scores of the same rows."""

import math
from collections.abc import Sequence

from confmat.arrays import quietly
from confmat.stats.differences.unpaired import squared_and_added
from confmat.stats.interval import Interval, Intervals
from confmat.stats.intervals import binomial, influence, resampling, scores
from confmat.stats.query import Query
from confmat.stats.samples.scored import Scoring


def difference(models: Sequence[Scoring], query: Query, confidence: float, method: str | None) -> Interval:
    """For ROC AUC this is DeLong's paired test."""
    scores.check_method(query, method)
    value, limits = models[1].value(query) - models[0].value(query), query.metric.range_of_differences
    if math.isnan(value):
        return Intervals.bare(value).at(p_value=math.nan)
    with quietly():
        variance = None if method == "bootstrap" else influence.variance(models, query)
        name = "delong" if query.metric.name == "roc_auc" else "delta"
        if variance is None:
            name = "bayesian bootstrap"
            variance = float(influence.drawn_errors(models, query, resampling.DRAWS // 2).var())
    error = math.sqrt(variance)
    if error < 1e-12:  # the models agree on these rows, which does not show that they always would
        before, after = (scores.estimate(model, query, confidence) for model in models)
        return squared_and_added(before, after, confidence, limits)
    reach, p_value = binomial.z_score(confidence) * error, binomial.normal_p_value(value, error)
    return Intervals.bounded(value, value - reach, value + reach, name, limits).at(p_value=p_value)
