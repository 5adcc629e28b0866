"""Each formula against a peer or exact arithmetic, and properties of all that the registry holds."""

import math
import warnings

import numpy as np
import pycm
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as sklearn
from statsmodels.stats.contingency_tables import SquareTable
from statsmodels.stats.inter_rater import cohens_kappa

import confmat

OF_LABELS = [
    metric for metric in confmat.list_metrics() if metric.scope in ("class", "table") and metric.family != "user"
]


each_metric = pytest.mark.parametrize("metric", OF_LABELS, ids=lambda metric: metric.name)


MATRICES = [[[45, 5], [12, 138]], [[30, 4, 1, 2], [3, 22, 7, 1], [2, 9, 15, 4], [1, 2, 6, 41]]]


PYCM_CLASS = {
    "TPR": "recall",
    "TNR": "specificity",
    "PPV": "precision",
    "NPV": "npv",
    "FNR": "fnr",
    "FPR": "fpr",
    "FDR": "fdr",
    "FOR": "false_omission_rate",
    "ACC": "accuracy",
    "F1": "f1",
    "MCC": "mcc",
    "BM": "youden_j",
    "MK": "markedness",
    "PLR": "lr_positive",
    "NLR": "lr_negative",
    "DOR": "diagnostic_odds_ratio",
    "PR": "prevalence",
    "TOPR": "detection_prevalence",
    "PRE": "prevalence",
    "G": "fowlkes_mallows",
    "RACC": "chance_hit_rate",
    "F0.5": "f_half",
    "F2": "f2",
    "ERR": "error_rate",
    "RACCU": "pooled_chance_hit_rate",
    "J": "jaccard",
    "IS": "information_score",
    "CEN": "confusion_entropy",
    "MCEN": "modified_confusion_entropy",
    "AUC": "balanced_accuracy",
    "sInd": "roc_corner_similarity",
    "dInd": "roc_corner_distance",
    "DP": "discriminant_power",
    "Y": "youden_j",
    "GI": "youden_j",
    "LS": "lift",
    "AM": "excess_predictions",
    "BCD": "bray_curtis",
    "OP": "balance_penalized_accuracy",
    "IBA": "index_of_balanced_accuracy",
    "GM": "g_mean",
    "Q": "yules_q",
    "AGM": "adjusted_g_mean",
    "AGF": "adjusted_f",
    "OC": "overlap_coefficient",
    "OOC": "fowlkes_mallows",
    "AUPR": "mean_precision_recall",
    "ICSI": "classification_success_index",
    "BB": "braun_blanquet",
}


PYCM_OVERALL = {
    "Overall ACC": "accuracy",
    "Overall RACCU": "pooled_chance_agreement",
    "Overall RACC": "chance_agreement",
    "Kappa": "kappa",
    "Gwet AC1": "gwet_ac1",
    "Bennett S": "bennett_s",
    "Kappa Unbiased": "scotts_pi",
    "Scott PI": "scotts_pi",
    "Kappa No Prevalence": "pabak",
    "Chi-Squared": "chi_squared",
    "Phi-Squared": "phi_squared",
    "Cramer V": "cramers_v",
    "Response Entropy": "predicted_entropy",
    "Reference Entropy": "actual_entropy",
    "Cross Entropy": "class_mix_cross_entropy",
    "Joint Entropy": "joint_entropy",
    "Conditional Entropy": "conditional_entropy",
    "Mutual Information": "mutual_information",
    "KL Divergence": "class_mix_divergence",
    "Lambda B": "lambda_predicted",
    "Lambda A": "lambda_actual",
    "Hamming Loss": "hamming_loss",
    "NIR": "no_information_rate",
    "P-Value": "nir_p_value",
    "Overall CEN": "overall_confusion_entropy",
    "Overall MCEN": "overall_modified_confusion_entropy",
    "Overall MCC": "mcc",
    "RR": "mean_class_size",
    "CBA": "macro_braun_blanquet",
    "AUNU": "macro_balanced_accuracy",
    "AUNP": "weighted_balanced_accuracy",
    "RCI": "uncertainty_coefficient",
    "Pearson C": "pearson_c",
    "CSI": "macro_classification_success_index",
    "ARI": "adjusted_rand_index",
    "Bangdiwala B": "bangdiwala_b",
    "Krippendorff Alpha": "krippendorff_alpha",
    **{
        f"{theirs} {average.title()}": f"{average}_{theirs}"
        for theirs in ("TPR", "TNR", "FPR", "FNR", "PPV", "NPV", "F1")
        for average in ("macro", "micro")
    },
    "ACC Macro": "macro_accuracy",
}


PYCM_COUNTS = {"TP", "TN", "FP", "FN", "POP", "P", "N", "TOP", "TON", "HD", "Chi-Squared DF", "Zero-one Loss"}


PYCM_INTERVALS = {"Kappa Standard Error", "Standard Error", "Kappa 95% CI", "95% CI"}


@st.composite
def rows(draw, classes=4):
    size = draw(st.integers(1, 30))
    column = st.lists(st.integers(0, draw(st.integers(1, classes - 1))), min_size=size, max_size=size)
    weights = st.none() | st.lists(st.floats(0.01, 100), min_size=size, max_size=size)
    return draw(column), draw(column), draw(weights)


def value(cm, metric, **keywords):
    return cm.metric(metric.name, average="macro" if metric.scope == "class" else None, **keywords)


@pytest.mark.parametrize("matrix", MATRICES)
def test_all_of_pycm(matrix):
    ours, theirs = confmat.from_matrix(matrix), pycm.ConfusionMatrix(matrix=matrix)
    for their_name, name in PYCM_CLASS.items():
        assert {label: ours.metric(name, label=label) for label in ours.labels} == approx(
            theirs.class_stat[their_name]
        ), name
    for their_name, name in PYCM_OVERALL.items():
        assert ours.metric(name) == approx(theirs.overall_stat[their_name], abs=1e-11), name
    assert ours.metric("macro_jaccard") == approx(theirs.overall_stat["Overall J"][1])
    assert ours.metric("aickin_alpha") == approx(theirs.aickin_alpha(epsilon=1e-12), abs=1e-7)
    assert ours.metric("tversky", label=1, alpha=2, beta=3) == approx(theirs.TI(2, 3)[1])
    assert ours.metric("net_benefit", label=1, harm=0.3) == approx(theirs.NB(0.3)[1])
    assert ours.metric("d_prime", label=1) == approx(theirs.sensitivity_index()[1], abs=1e-6)
    assert ours.metric("index_of_balanced_accuracy", label=1, alpha=0.1) == approx(theirs.IBA_alpha(0.1)[1])
    scores = {**theirs.overall_stat, **{name: values[0] for name, values in theirs.class_stat.items()}}
    numeric = {name for name, score in scores.items() if not isinstance(score, str)}
    assert numeric - PYCM_COUNTS - PYCM_INTERVALS == {*PYCM_CLASS, *PYCM_OVERALL, "Overall J"}


def test_against_statsmodels():
    matrix = np.array(MATRICES[1])
    cm, penalties = confmat.from_matrix(matrix), np.array([[0, 1, 5, 9], [1, 0, 2, 4], [5, 2, 0, 1], [9, 4, 1, 0]])
    assert cm.metric("mcnemar_p_value") == approx(SquareTable(matrix, shift_zeros=False).symmetry().pvalue)
    assert cm.metric("kappa", weights=penalties) == approx(cohens_kappa(matrix, weights=penalties).kappa)


def test_distance_is_between_the_numbers_unless_an_order_is_declared():
    actual, predicted = [1, 2, 10, 10, 2], [2, 2, 10, 1, 10]
    for weights in ("linear", "quadratic"):
        by_number = sklearn.cohen_kappa_score(actual, predicted, weights=weights, labels=range(1, 11))
        assert confmat.count(actual, predicted).metric("kappa", weights=weights) == approx(by_number)
        by_place = sklearn.cohen_kappa_score(actual, predicted, weights=weights)
        assert confmat.count(actual, predicted, labels=[1, 2, 10]).metric(f"kappa_{weights}") == approx(by_place)


def test_costs():
    cm = confmat.from_counts(tp=45, fn=5, fp=12, tn=138)
    for cost in ({"fp": 5, "fn": 100}, [[0, 5], [100, 0]], {(0, 1): 5, (1, 0): 100}):
        assert cm.metric("expected_cost", cost=cost) == (12 * 5 + 5 * 100) / 200
    assert cm.metric("expected_cost") == 17 / 200


def test_another_prevalence():
    cm = confmat.from_counts(tp=45, fn=5, fp=12, tn=138)
    assert cm.metric("precision", prevalence=0.02) == approx(0.9 * 0.02 / (0.9 * 0.02 + 0.08 * 0.98))
    assert cm.metric("npv", prevalence=0.02) == approx(0.92 * 0.98 / (0.92 * 0.98 + 0.1 * 0.02))


@given(rows())
def test_against_scikit_learn(columns):
    actual, predicted, weights = columns
    cm, shared = confmat.count(actual, predicted, weight=weights), {"sample_weight": weights}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert cm.matrix == approx(sklearn.confusion_matrix(actual, predicted, labels=cm.labels, **shared))
        assert cm.accuracy == approx(sklearn.accuracy_score(actual, predicted, **shared))
        assert cm.metric("balanced_accuracy") == approx(sklearn.balanced_accuracy_score(actual, predicted, **shared))
        assert cm.metric("mcc", undefined=0) == approx(sklearn.matthews_corrcoef(actual, predicted, **shared), abs=1e-6)
        assert cm.metric("kappa") == approx(
            sklearn.cohen_kappa_score(actual, predicted, **shared), nan_ok=True, abs=1e-9
        )
        for name, keywords in (("precision", {}), ("recall", {}), ("f1", {}), ("jaccard", {}), ("fbeta", {"beta": 2})):
            for average, labels in (("micro", None), ("weighted", None), ("macro", sorted(set(actual)))):
                expected = getattr(sklearn, f"{name}_score")(
                    actual, predicted, average=average, labels=labels, **shared, **keywords
                )
                assert cm.metric(name, average=average, **keywords) == approx(expected)


@pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
@given(rows())
def test_no_answer_is_a_class_that_is_never_right(columns):
    actual, predicted, weights = columns
    refusing = confmat.count(actual, [label or None for label in predicted], weight=weights)
    invented = [label or 99 for label in predicted]
    inventing = confmat.count(actual, invented, weight=weights, labels=sorted({*actual, *invented}))
    for name in (
        "accuracy",
        "mcc",
        "kappa",
        "scotts_pi",
        "macro_recall",
        "macro_precision",
        "macro_f1",
        "mutual_information",
        "cramers_v",
    ):
        assert refusing.metric(name) == approx(inventing.metric(name), nan_ok=True, abs=1e-7), name


@pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
@each_metric
def test_values_and_intervals_stay_in_range(metric):
    rng = np.random.default_rng(1)
    for size, classes in ((0, 2), (1, 2), (3, 2), (8, 2), (12, 3), (60, 4)):
        actual, predicted = rng.integers(0, classes, (2, size))
        for cm in (
            confmat.count(actual, predicted),
            confmat.count(actual, actual),
            confmat.count(actual, predicted, ignore=0, weight=rng.random(size)),
        ):
            names = [f"{metric.name}[{label}]" for label in cm.labels[-1:]]
            if metric.additive:
                names += [f"macro_{metric.name}", f"micro_{metric.name}"]
            if metric.scope == "table":
                names.append(metric.name)
            for name in names:
                found = cm.interval(name)
                assert found.value == approx(cm.metric(name), nan_ok=True)
                if math.isnan(found.value):
                    assert any("undefined" in note for note in cm.summary([name]).notes), name
                elif metric.has_interval:
                    assert (
                        metric.range[0] - 1e-12 <= found.low <= found.value <= found.high <= metric.range[1] + 1e-12
                    ), (size, name)


@each_metric
def test_invariances(metric):
    matrix = np.array(MATRICES[1])
    actual, predicted = np.divmod(np.arange(16).repeat(matrix.ravel()), 4)
    weights, plain = np.random.default_rng(0).random(len(actual)), value(confmat.from_matrix(matrix), metric)
    assert value(confmat.count(*np.divmod(np.arange(16), 4), frequency=matrix.ravel()), metric) == approx(plain)
    assert value(confmat.from_matrix(matrix[::-1, ::-1]), metric) == approx(plain)
    lighter = value(confmat.count(actual, predicted, weight=np.full(len(actual), 0.37)), metric)
    if metric.name == "alerts":  # a sum of weights, where every other metric is free of their scale
        assert lighter == approx(0.37 * plain)
        return
    assert lighter == approx(plain)
    one, other = (
        confmat.count(actual, predicted, weight=weights * scale).interval(
            metric.name, **({"label": 1} if metric.scope == "class" else {})
        )
        for scale in (1, 1e9)
    )
    assert (one.value, one.low, one.high) == approx((other.value, other.low, other.high), nan_ok=True, rel=1e-5)


@each_metric
def test_better_means_better(metric):
    good, poor = (
        value(confmat.from_matrix(np.array(MATRICES[1]) + extra * np.eye(4, dtype=int)), metric) for extra in (500, 0)
    )
    assert {"higher": good > poor, "lower": good < poor, None: True}[metric.better]
    assert metric.meaning and metric.formula


def test_never_predicting_a_class_cannot_raise_an_average():
    cm = confmat.count(list("aabc"), list("aabb"))
    assert (cm.metric("macro_precision"), cm.metric("macro_fdr")) == approx((1.5 / 3, 1.5 / 3))
    assert cm.metric("macro_precision", undefined=1) == approx(2.5 / 3)


def test_a_users_metric_gets_all_that_ours_get():
    @confmat.define_metric(better="higher", range=(0, 1))
    def critical_success(t):
        return t.tp / (t.tp + t.fp + t.fn)

    cm, scores = confmat.from_matrix(MATRICES[1]), confmat.sweep([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8])
    ours, theirs = cm.interval("macro_jaccard"), cm.interval("macro_critical_success")
    assert (theirs.value, theirs.low, theirs.high) == approx((ours.value, ours.low, ours.high))
    assert scores.curve("critical_success", "jaccard").x == approx(scores.curve("critical_success", "jaccard").y)
    assert scores.choose(maximize=critical_success).threshold == 0.4
    assert confmat.compare([0, 1, 1], [0, 1, 0], [0, 1, 1]).difference("critical_success").value == 0.5
    assert "critical_success" in [metric.name for metric in confmat.list_metrics()]
    with pytest.raises(confmat.ConfmatError, match="already"):
        confmat.define_metric(name="recall")(critical_success)


@pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
def test_no_answer_in_each_rate():
    cm = confmat.count([1] * 3 + [0] * 3, [1, 0, None] * 2, frequency=[7, 2, 1, 3, 11, 5])
    expected = {
        "recall": 7 / 10,
        "fnr": 3 / 10,
        "specificity": 11 / 19,
        "fpr": 8 / 19,
        "precision": 7 / 10,
        "npv": 11 / 13,
        "false_omission_rate": 2 / 13,
        "accuracy": 18 / 29,
    }
    assert {name: cm.metric(name) for name in expected} == approx(expected)
    assert (cm.tp, cm.fn, cm.fp, cm.tn, cm.unanswered) == (7, 2, 3, 11, 6)
    assert cm.metric("expected_cost", cost={"fp": 5, "fn": 100}) == approx((3 * 100 + 8 * 5) / 29)


@pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
def test_no_answer_is_the_farthest_error():
    # Seen: distances 0, 1 and 2. By chance each actual meets 0, 2 and no answer: (0+2+2) + (1+1+1) + (2+0+2).
    assert confmat.count([0, 1, 2], [0, 2, None]).metric("kappa_linear") == approx(1 - (3 / 3) / (11 / 9))


def test_adjusted_g_mean_with_nothing_found():
    matrix = [[8, 2], [5, 0]]
    assert confmat.from_matrix(matrix).metric("adjusted_g_mean[1]") == pycm.ConfusionMatrix(matrix=matrix).AGM[1]
