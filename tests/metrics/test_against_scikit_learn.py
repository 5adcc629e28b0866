"""The drop-in beside the real scikit-learn."""

import inspect
import runpy
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame
from matplotlib.colors import to_rgb
from pytest import approx, raises, warns
from scipy import sparse, special
from sklearn import metrics as sklearn
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.tree import DecisionTreeClassifier

from confmat import ConfmatWarning, metrics

SHARED = [name for name in dir(metrics) if name in sklearn.__all__ and name.islower()]


AVERAGED = [
    {},
    {"pos_label": 0},
    *(
        {"average": average, "zero_division": stand_in}
        for average in (None, "micro", "macro", "weighted", "samples")
        for stand_in in ("warn", 1, np.nan)
    ),
    {"average": "macro", "labels": [1, 0]},
    {"average": "micro", "labels": [2, 9]},
]


OF_LABELS = {
    "confusion_matrix": [{}, {"labels": [1, 0, 7]}, *({"normalize": axis} for axis in ("true", "pred", "all", "rows"))],
    "multilabel_confusion_matrix": [
        {},
        {"labels": [1, 0]},
        {"samplewise": True},
        {"samplewise": True, "labels": [2, 0]},
    ],
    "accuracy_score": [{}, {"normalize": False}],
    "zero_one_loss": [{}, {"normalize": False}],
    "balanced_accuracy_score": [{}, {"adjusted": True}],
    "hamming_loss": [{}],
    "matthews_corrcoef": [{}],
    "cohen_kappa_score": [{}, {"weights": "linear"}, {"weights": "quadratic", "labels": [2, 0, 1]}],
    "class_likelihood_ratios": [{}, {"labels": [1, 0]}, {"replace_undefined_by": 1.0}],
    "classification_report": [{}, {"digits": 4, "labels": [1, 0]}, {"output_dict": True, "zero_division": np.nan}],
    **dict.fromkeys(("precision_score", "recall_score", "f1_score", "precision_recall_fscore_support"), AVERAGED),
    "jaccard_score": [options for options in AVERAGED if options.get("zero_division") is not np.nan],
    "fbeta_score": [{"beta": beta, **options} for beta in (0, 0.5, np.inf) for options in AVERAGED[:5]],
}


CURVE = [{}, {"drop_intermediate": False}, {"drop_intermediate": True}, {"pos_label": 0}]


OF_SCORES = {
    **dict.fromkeys(("roc_curve", "precision_recall_curve", "det_curve"), CURVE),
    "confusion_matrix_at_thresholds": [{}, {"pos_label": 0}],
    "roc_auc_score": [
        {},
        {"max_fpr": 0.4},
        *(
            {"average": average, "multi_class": scheme}
            for average in (None, "micro", "macro", "weighted", "samples")
            for scheme in ("ovr", "ovo")
        ),
    ],
    "average_precision_score": [
        {"pos_label": 0},
        *({"average": average} for average in (None, "micro", "macro", "weighted", "samples")),
    ],
    "log_loss": [{}, {"normalize": False}, {"labels": [0, 1]}],
    "brier_score_loss": [{}, {"pos_label": 0}, {"scale_by_half": False}],
    "top_k_accuracy_score": [{}, {"k": 1, "normalize": False}],
}


OPTIONS = OF_LABELS | OF_SCORES


@dataclass
class Case:
    """One call, with the facts about it that decide whether it is valid."""

    function: str
    y_true: Any
    second: Any
    options: dict
    weights: Any

    def outcome(self, module):
        """The result, or the error that refuses the call."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                return getattr(module, self.function)(
                    self.y_true, self.second, sample_weight=self.weights, **self.options
                )
            except (ValueError, NotImplementedError) as error:
                return error

    @property
    def tags(self):
        return np.ndim(self.y_true) == 2

    @property
    def text(self):
        return np.asarray(self.y_true).dtype.kind == "U"

    @property
    def classes(self):
        """How many classes there are, or tags."""
        if self.tags:
            return self.y_true.shape[1]
        return len({*self.y_true, *self.second} if self.function in OF_LABELS else {*self.y_true})

    @property
    def at_most_two_classes(self):
        return not self.tags and self.classes <= 2

    @property
    def average(self):
        """As given or by default, or None where the function has no such option."""
        parameter = inspect.signature(getattr(sklearn, self.function)).parameters.get("average")
        return self.options.get("average", parameter.default) if parameter else None

    @property
    def is_multiclass_auc(self):
        return self.function == "roc_auc_score" and not self.tags and self.classes > 2


CURVES = ("roc_curve", "precision_recall_curve", "det_curve", "confusion_matrix_at_thresholds")


NOT_FOR_TAGS = (
    "confusion_matrix",
    "balanced_accuracy_score",
    "matthews_corrcoef",
    "cohen_kappa_score",
    "class_likelihood_ratios",
    "top_k_accuracy_score",
)


INVALID_OPTIONS = [{"normalize": "rows"}]


REFUSED_BY_BOTH = {
    "the option has no such value": lambda c: c.options in INVALID_OPTIONS,
    "the function takes one label for each row": lambda c: c.tags and c.function in NOT_FOR_TAGS,
    'average="binary" is for two classes': lambda c: c.average == "binary" and not c.at_most_two_classes,
    "results for each sample need tags": lambda c: (
        c.function in OF_LABELS and not c.tags and (c.average == "samples" or "samplewise" in c.options)
    ),
    "labels names a tag that has no column": lambda c: c.tags and max(c.options.get("labels", [0])) >= c.classes,
    "a curve is for two classes": lambda c: c.function in CURVES and not c.at_most_two_classes,
    "both classes must occur or be listed": lambda c: (
        c.function in ("class_likelihood_ratios", "det_curve") and c.classes == 1 and "labels" not in c.options
    ),
    "likelihood ratios are for two classes": lambda c: c.function == "class_likelihood_ratios" and c.classes > 2,
    "text has no customary positive class": lambda c: (
        c.text and c.function in (*CURVES, "brier_score_loss") and "pos_label" not in c.options
    ),
    "pos_label is neither class": lambda c: c.text and c.function == "average_precision_score",
    "pos_label means nothing beyond two classes": lambda c: (
        c.function == "average_precision_score" and "pos_label" in c.options and not c.at_most_two_classes
    ),
    "labels lists numbers, and no row is one of them": lambda c: (
        c.text and "labels" in c.options and c.function in ("confusion_matrix", "cohen_kappa_score", "log_loss")
    ),
    "one class does not say what the scores are for": lambda c: (
        c.function in ("log_loss", "top_k_accuracy_score") and c.classes == 1 and "labels" not in c.options
    ),
    "labels lists fewer classes than there are": lambda c: (
        c.function == "log_loss" and "labels" in c.options and len(c.options["labels"]) < c.classes
    ),
    "several classes need multi_class": lambda c: c.is_multiclass_auc and "multi_class" not in c.options,
    "an area for each sample needs tags": lambda c: c.is_multiclass_auc and c.average == "samples",
    "one against one takes no weights, and only two averages": lambda c: (
        c.is_multiclass_auc
        and c.options.get("multi_class") == "ovo"
        and (c.weights is not None or c.average not in ("macro", "weighted"))
    ),
}


# scikit-learn answers these with zeros or NaN, which hides the mistake.
REFUSED_ONLY_HERE = {
    "labels lists numbers, and the classes are text": lambda c: c.text and "labels" in c.options,
    "pos_label is neither class, so there are no misses": lambda c: c.text and c.function == "det_curve",
}


def reasons(rules, case):
    return [reason for reason, applies in rules.items() if applies(case)]


def assert_same(ours, theirs, context):
    if isinstance(theirs, dict):
        assert list(ours) == list(theirs), context
        ours, theirs = tuple(ours.values()), tuple(theirs.values())
    if isinstance(theirs, tuple):
        assert len(ours) == len(theirs), context
        for pair in zip(ours, theirs):
            assert_same(*pair, context)
    elif theirs is None or isinstance(theirs, str) or isinstance(ours, str):
        assert isinstance(ours, type(theirs)) and ours == theirs, context
    else:
        assert ours == approx(theirs, nan_ok=True, abs=1e-9), context
        assert isinstance(ours, np.ndarray) == isinstance(theirs, np.ndarray), context


def label_inputs():
    rng = np.random.default_rng(0)
    for rows, classes in ((3, 2), (40, 2), (6, 4), (60, 3)):
        yield rng.integers(0, classes, (2, rows))
    yield [0, 0, 0], [0, 0, 0]
    yield [1, 1, 0], [0, 0, 0]
    yield np.array([True, False, True]), np.array([True, True, False])
    yield np.array([1.0, 0, 1]), [1, 1, 0]
    yield rng.choice(["cat", "dog", "eel"], (2, 20))
    yield rng.integers(0, 2, (2, 12, 3))
    yield tuple(map(sparse.csr_array, rng.integers(0, 2, (2, 12, 3))))


def score_inputs():
    rng = np.random.default_rng(0)
    for rows in (6, 7, 50):
        yield np.arange(rows) % 2, rng.integers(1, 10, rows) / 10
    yield np.array([1, 1, 1]), np.array([0.2, 0.4, 0.4])
    yield np.array(["a", "b", "b", "a"]), np.array([0.2, 0.4, 0.3, 0.3])
    yield np.arange(30) % 3, special.softmax(rng.integers(0, 3, (30, 3)), axis=1)
    yield np.eye(3, dtype=int)[np.arange(12) % 3], special.softmax(rng.random((12, 3)), axis=1)
    yield np.array([[1, 1, 0], [0, 1, 0], [1, 0, 1], [0, 0, 1]] * 3), special.softmax(rng.random((12, 3)), axis=1)


def cases_of(name, options):
    for y_true, second in label_inputs() if name in OF_LABELS else score_inputs():
        rows = np.shape(y_true)[0]
        for weights in (None, np.arange(rows) % 3 + 1, np.arange(rows) % 4 / 2):
            yield Case(name, y_true, second, options, weights)


@pytest.mark.parametrize("name", OPTIONS)
def test_values(name):
    for options in OPTIONS[name]:
        compared = 0
        for case in cases_of(name, options):
            ours, theirs = case.outcome(metrics), case.outcome(sklearn)
            refused = isinstance(ours, Exception), isinstance(theirs, Exception)
            if why := reasons(REFUSED_BY_BOTH, case):
                assert refused == (True, True), (why, case)
            elif why := reasons(REFUSED_ONLY_HERE, case):
                assert refused == (True, False), (why, case)
            else:
                assert refused == (False, False), (ours, theirs, case)
                assert_same(ours, theirs, case)
                compared += 1
        assert compared or options in INVALID_OPTIONS, f"No input gives values with {options}."


def test_every_reason_to_refuse_has_a_case():
    cases = [case for name in OPTIONS for options in OPTIONS[name] for case in cases_of(name, options)]
    for reason, applies in (REFUSED_BY_BOTH | REFUSED_ONLY_HERE).items():
        assert any(map(applies, cases)), reason


@pytest.mark.parametrize("name", SHARED)
def test_signatures(name):
    def shape(function):
        return [
            (parameter.name, parameter.kind, repr(parameter.default))
            for parameter in inspect.signature(function).parameters.values()
        ]

    assert shape(getattr(metrics, name)) == shape(getattr(sklearn, name))


def test_metric_at_thresholds_and_auc():
    actual, scores, weights = [0, 1, 1, 0, 1], [0.1, 0.4, 0.4, 0.6, 0.9], [1, 2, 0, 1, 3]
    for function in (metrics.f1_score, sklearn.f1_score):
        for weight in (None, weights):
            assert_same(
                metrics.metric_at_thresholds(actual, scores, function, sample_weight=weight),
                sklearn.metric_at_thresholds(actual, scores, sklearn.f1_score, sample_weight=weight),
                function,
            )
    assert metrics.auc([3, 1, 0], [1, 2, 5]) == sklearn.auc([3, 1, 0], [1, 2, 5])


def test_specificity_and_npv():
    actual, predicted = np.random.default_rng(0).integers(0, 3, (2, 50))
    assert metrics.specificity_score(actual, predicted, average=None) == approx(
        [sklearn.recall_score(actual != label, predicted != label) for label in range(3)]
    )
    assert metrics.npv_score(actual > 0, predicted > 0) == approx(sklearn.precision_score(actual == 0, predicted == 0))


def test_hidden_mistakes_get_a_warning():
    with warns(ConfmatWarning, match="ignores 1 of 3 rows"):
        assert metrics.confusion_matrix([0, 1, 1], [0, 1, 2], labels=[0, 1]).tolist() == [[1, 0], [0, 1]]
    with warns(ConfmatWarning, match="index"):
        assert metrics.accuracy_score(pd.Series([0, 1]), pd.Series([0, 1]).iloc[::-1]) == 0
    with warns(ConfmatWarning, match="wrong rows"):
        metrics.ConfusionMatrixDisplay.from_predictions(["b", "a"], ["b", "a"], display_labels=["b", "a"])


def test_inside_scikit_learn_and_fairlearn():
    features, classes = load_breast_cancer(return_X_y=True)
    tree, found = DecisionTreeClassifier(max_depth=2, random_state=0), []
    for module in (metrics, sklearn):
        scoring = {
            "f1": sklearn.make_scorer(module.f1_score, pos_label=0),
            "auc": sklearn.make_scorer(module.roc_auc_score, response_method="predict_proba"),
        }
        folds = cross_validate(tree, features, classes, scoring=scoring, cv=2, error_score="raise")
        search = GridSearchCV(
            tree, {"max_depth": [1, 3]}, scoring=scoring["f1"], n_jobs=2, cv=2, error_score="raise"
        ).fit(features, classes)
        frame = MetricFrame(
            metrics=module.recall_score,
            y_true=classes,
            y_pred=search.predict(features),
            sensitive_features=features[:, 1] > 19,
        )
        display = module.ConfusionMatrixDisplay.from_estimator(search, features, classes)
        found.append(
            [*folds["test_f1"], *folds["test_auc"], search.best_score_, *frame.by_group, *display.confusion_matrix.flat]
        )
    assert found[0] == approx(found[1])


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
@pytest.mark.parametrize(
    ("script", "phrase"), [("tutorial_drop_in.py", "micro precision 0.8"), ("tutorial_native.py", "does not beat")]
)
def test_the_tutorials(root, capsys, script, phrase):
    runpy.run_path(str(root / "examples" / script))
    assert phrase in capsys.readouterr().out


def test_the_drop_in_at_its_edges():
    for module in (metrics, sklearn):
        with raises(ValueError):
            module.accuracy_score([[]], [[]])
    tags, scores = [[1, 0, 1], [0, 0, 0]], [[0.5, 0.2, 0.3], [0.1, 0.1, 0.8]]
    assert metrics.brier_score_loss(tags, scores) == approx(sklearn.brier_score_loss(tags, scores))
    shown = metrics.ConfusionMatrixDisplay(np.array([[0.9, 0.1], [np.nan, np.nan]])).plot()
    for text, fill in zip(shown.text_.flat, [shown.im_.to_rgba(0.9), shown.im_.to_rgba(0.1), "white", "white"]):
        assert abs(sum(to_rgb(text.get_color())) - sum(to_rgb(fill))) > 1


def test_names_on_the_wrong_rows():
    labels = ["spam"] * 3 + ["ham"]
    with warns(ConfmatWarning, match="wrong rows"):
        metrics.classification_report(labels, labels, target_names=["spam", "ham"])
