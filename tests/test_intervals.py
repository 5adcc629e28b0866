import itertools

import numpy as np
import pytest
from pytest import approx, raises
from scipy import stats
from statsmodels.stats.contingency_tables import Table2x2, mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

import confmat
from confmat import ConfmatError, compare, count, from_counts, from_matrix
from confmat.stats.differences import holm
from confmat.stats.intervals import jackknife
from confmat.stats.values import evaluate

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


def ends(estimate):
    return estimate.low, estimate.high


def guessed(rng, actual, accuracy, classes):
    return np.where(rng.random(len(actual)) < accuracy, actual, rng.integers(0, classes, len(actual)))


@pytest.mark.parametrize(("found", "rows"), [(0, 7), (1, 29), (15, 148), (20, 20)])
def test_binomial_methods(found, rows):
    cm = from_counts(tp=found, fn=rows - found, fp=3, tn=3)
    for ours, theirs in (("wilson", "wilson"), ("exact", "beta")):
        assert ends(cm.interval("recall", method=ours, confidence=0.9)) == approx(
            proportion_confint(found, rows, 0.1, theirs), abs=1e-12
        )


def test_the_default_uses_poisson_near_the_boundary():
    assert from_counts(tp=1, fn=28, fp=3, tn=3).interval("recall").low == approx(-np.log(0.95) / 29)


def test_log_intervals():
    cm, table = from_counts(tp=45, fn=5, fp=12, tn=138), Table2x2([[45, 5], [12, 138]])
    assert ends(cm.interval("lr_positive", method="log")) == approx(table.riskratio_confint())
    assert ends(cm.interval("dor", method="log")) == approx(table.oddsratio_confint())


@pytest.mark.parametrize(
    ("name", "method"), [("mcc", "wilson"), ("macro_recall", "exact"), ("recall", "log"), ("f1", "delong")]
)
def test_a_method_that_does_not_fit(name, method):
    with raises(ConfmatError, match=method):
        from_counts(tp=45, fn=5, fp=12, tn=138).interval(name, method=method)


@pytest.mark.parametrize(
    "name",
    [
        "mcc",
        "kappa",
        "macro_f1",
        "macro_precision",
        "weighted_specificity",
        "micro_npv",
        "macro_mcc",
        "balanced_accuracy",
    ],
)
@pytest.mark.parametrize("tags", [False, True])
def test_the_quick_jackknife_equals_leaving_out_each_row(name, tags):
    rng = np.random.default_rng(0)
    if tags:
        name = name if "_" in name and name != "balanced_accuracy" else f"macro_{name}"
        actual, predicted = ([set(rng.choice(4, 2).tolist()) for _ in range(25)] for _ in range(2))
    else:
        actual, predicted = [*rng.integers(0, 4, 24).tolist(), 4], rng.integers(0, 4, 25).tolist()
    predicted[:2] = [None, None]
    counter = confmat.count_multilabel if tags else count
    whole = counter(actual, predicted)
    left = np.array(
        [
            counter(
                actual[:row] + actual[row + 1 :], predicted[:row] + predicted[row + 1 :], labels=whole.labels
            ).metric(name)
            for row in range(25)
        ]
    )
    query = whole._evaluation.query(name)
    with np.errstate(all="ignore"):
        found = jackknife.jackknife(whole._evaluation.sample, lambda tallies: evaluate(query, tallies[0]))
    assert (found.bias, found.variance) == approx((25 * (left.mean() - whole.metric(name)), 25 * left.var()), abs=1e-10)


@pytest.mark.parametrize("accuracy", [0.8, 0.98])
def test_exact_coverage_on_thirty_rows(accuracy):
    """Summed over all but the rarest tables, so there is no simulation error."""
    right, wrong = accuracy / 2, (1 - accuracy) / 2
    truth, held, total = from_matrix(np.round(np.array([[right, wrong], [wrong, right]]) * 1000), labels=[0, 1]), {}, 0
    for fp, fn, tp in itertools.product(range(9), range(9), range(4, 23)):
        if (tn := 30 - fp - fn - tp) >= 0 and (
            chance := stats.multinomial.pmf([tn, fp, fn, tp], 30, [right, wrong, wrong, right])
        ) > 2e-4:
            cm, total = from_counts(tp=tp, fn=fn, fp=fp, tn=tn), total + chance
            for name in ("accuracy", "precision", "f1", "mcc", "macro_f1", "lr_positive"):
                found = cm.interval(name)
                held[name] = held.get(name, 0) + chance * (found.low <= truth.metric(name) <= found.high)
    assert total > 0.9 and min(held.values()) / total > 0.93


@pytest.mark.parametrize("weighted", [False, True])
def test_large_samples_are_as_wide_as_scipys_bootstrap(weighted):
    rng = np.random.default_rng(0)
    actual = rng.integers(0, 5, 4000)
    predicted, weights = guessed(rng, actual, 0.7, 5), rng.lognormal(0, 1, 4000) if weighted else np.ones(4000)
    names = ("accuracy", "macro_f1", "mcc", "precision[1]", "lr_positive[1]", "kappa_linear")

    def values(*columns):
        cm = count(*columns[:2], weight=columns[2])
        return np.array([cm.metric(name) for name in names])

    errors = stats.bootstrap(
        (actual, predicted, weights),
        values,
        paired=True,
        vectorized=False,
        n_resamples=500,
        method="percentile",
        rng=rng,
    ).standard_error
    cm = count(actual, predicted, weight=weights if weighted else None)
    for name, error in zip(names, errors):
        for method in (None, "bootstrap", "delta"):
            found = cm.interval(name, method=method)
            assert found.high - found.low == approx(3.92 * error, rel=0.15), (name, method)
            assert found == count(actual, predicted, weight=weights if weighted else None).interval(name, method=method)


def test_the_summary_names_a_model_no_better_than_guessing():
    actual, predicted = np.random.default_rng(0).binomial(1, 0.9, (2, 1000))
    assert "does not beat always giving the commonest answer" in str(count(actual, predicted))
    assert "Accuracy beats" in str(count(actual, actual))
    assert "fewer than 5 rows" in str(count([0, 1], [0, 1]))


def test_groups_and_gaps():
    rng = np.random.default_rng(0)
    actual, sites = rng.integers(0, 2, 3010), np.arange(3010) // 300
    cm = count(actual, np.where(sites == 3, guessed(rng, actual, 0.4, 2), guessed(rng, actual, 0.9, 2)), by=sites)
    gap = cm.gap("fpr")
    assert gap.highest == 3 and 0 < gap.low < gap.value == approx(
        cm.groups[3].metric("fpr") - cm.groups[gap.lowest].metric("fpr")
    )
    assert [group["small"] for group in cm.to_dict()["groups"]] == [False] * 10 + [True] and "10 *" in str(cm)
    alarms = sum(count(actual, guessed(rng, actual, 0.8, 2), by=sites).gap("accuracy").low > 0 for _ in range(60))
    assert alarms <= 6


def test_paired_tests_against_statsmodels():
    rng = np.random.default_rng(0)
    actual = rng.integers(0, 3, 300)
    old, new = guessed(rng, actual, 0.8, 3), guessed(rng, actual, 0.6, 3)
    result = compare(actual, old, new)

    def exact(before, after):
        return mcnemar(np.bincount(2 * before + after, minlength=4).reshape(2, 2)).pvalue

    assert result.difference("accuracy").p_value == approx(exact(old == actual, new == actual))
    assert result.difference("specificity", label=1).p_value == approx(
        exact((old != 1)[actual != 1], (new != 1)[actual != 1])
    )
    recalls = [exact((old == label)[actual == label], (new == label)[actual == label]) for label in range(3)]
    assert [result.difference(f"recall[{label}]").p_value for label in range(3)] == approx(recalls)
    assert result._contrast.recall_falls == approx(multipletests(recalls, method="holm")[1])
    assert (result.fixed, result.broken) == (
        ((old != actual) & (new == actual)).sum(),
        ((old == actual) & (new != actual)).sum(),
    )
    assert (result.baseline, result.candidate) == (count(actual, old), count(actual, new))
    for row, column, before, after in result.moved():
        assert (before, after) == (((actual == row) & (old == column)).sum(), ((actual == row) & (new == column)).sum())
    unpaired, hits = compare(count(actual, old), count(actual, new)), [(old == actual).sum(), (new == actual).sum()]
    assert "npaired" in str(unpaired) and unpaired.fixed is None
    assert unpaired.difference().p_value == approx(stats.fisher_exact([[right, 300 - right] for right in hits]).pvalue)


def test_every_metric_has_a_paired_difference():
    rng = np.random.default_rng(0)
    actual = rng.integers(0, 2, 200)
    result = compare(actual, guessed(rng, actual, 0.5, 2), guessed(rng, actual, 0.8, 2))
    for metric in confmat.list_metrics():
        if metric.scope in ("class", "table") and metric.has_interval:
            found = result.difference(metric.name)
            assert found.value == approx(result.candidate.metric(metric.name) - result.baseline.metric(metric.name))
            assert found.low <= found.value <= found.high and 0 <= found.p_value <= 1, metric.name


def test_one_broken_class_of_three_hundred():
    rng = np.random.default_rng(0)
    actual = np.arange(15_000) % 300
    old = guessed(rng, actual, 0.8, 300)
    new = np.where(rng.random(15_000) < 0.3, guessed(rng, actual, 0.8, 300), old)
    assert compare(actual, old, new).failures() == []
    assert compare(actual, old, np.where(actual == 17, 18, new)).regressions() == [17]
    spread = compare(actual, old, guessed(rng, actual, 0.72, 300))
    assert [failure.split()[0] for failure in spread.failures()[:2]] == ["accuracy", "macro_f1"]
    assert compare(actual, old, old).difference("macro_f1").p_value == approx(1)


@pytest.mark.parametrize("paired", [True, False])
def test_the_gate_seldom_fires_between_equal_models(paired):
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(200):
        actual = rng.integers(0, 5, 400)
        old, new = guessed(rng, actual, 0.8, 5), guessed(rng, actual, 0.8, 5)
        alarms += bool(
            (compare(actual, old, new) if paired else compare(count(actual, old), count(actual, new))).failures()
        )
    assert alarms <= 10


def test_a_frequency_equals_repeating_a_weighted_row():
    actual, predicted, weights, times = [0, 0, 1, 1], [0, 1, 1, 0], [1, 3, 0.5, 2], [20, 3, 11, 4]
    repeated = count(np.repeat(actual, times), np.repeat(predicted, times), weight=np.repeat(weights, times))
    assert count(actual, predicted, weight=weights, frequency=times) == repeated


def test_macro_f1_over_many_small_classes_allows_for_its_bias():
    rng, held = np.random.default_rng(0), 0
    for _ in range(40):
        actual = rng.integers(0, 1000, 10_000)
        found = count(actual, guessed(rng, actual, 0.6, 1000)).interval("macro_f1")
        held += found.low <= 0.6 + 0.4 / 1000 <= found.high
    assert held >= 35


def test_the_gates_share_for_accuracy():
    """Ten rows broken and two fixed give p = 0.039: a real difference, but not at the gate's share of the risk."""
    actual = np.arange(120) % 12
    old, new = (
        np.where(np.arange(120) < 2, 11, actual),
        np.where((np.arange(120) >= 12) & (np.arange(120) < 22), 11, actual),
    )
    result = compare(actual, old, new)
    assert result.difference("accuracy").p_value == approx(stats.binomtest(10, 12).pvalue)
    assert not any(failure.startswith("accuracy") for failure in result.failures())


def test_holm():
    p_values = np.array([0.01, 0.04, np.nan, 0.03, 0.005])
    assert np.delete(holm(p_values), 2) == approx(multipletests(np.delete(p_values, 2), method="holm")[1])
