"""The drop-in as a user's type checker and editor see it."""

import inspect
import re
import runpy
import typing

import numpy as np
import pytest

from confmat import metrics

# Right calls. The script is run too, so that what the checker accepts is known to work.
from helpers import check_types

OWN = [name for name in dir(metrics) if not name.startswith("__")]

RIGHT = """
from typing import Any, Literal, assert_type

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.image import AxesImage
from numpy.typing import NDArray

from confmat import metrics as m
from confmat.formulas.tally import Proportion, Tally
from confmat.metrics import make_scorer
from confmat.metrics.pairwise import cosine_similarity

Floats = NDArray[np.float64]
Counts = NDArray[np.int64 | np.float64]
Thresholds = NDArray[np.floating | np.integer | np.bool]
y, p, s = [0, 1, 1, 0], np.array([0, 1, 0, 1]), (0.1, 0.9, 0.4, 0.6)
untyped: Any = [1, 2, 1, 2]


# Stand-ins with no more than the one method, since the real libraries' types take long to load.
class Tensor:
    def __array__(self, dtype: None = None, copy: bool | None = None) -> NDArray[np.int64]:
        return p


class Sparse:
    def tocoo(self, copy: bool = False) -> "Sparse":
        return self


class Model:
    def predict(self, rows: list[float]) -> list[bool]:
        return [row > 0.5 for row in rows]


def of_sparse(tags: Sparse) -> float:
    return m.f1_score(tags, tags, average="samples")


def by_choice(average: Literal["macro"] | None, as_dict: bool) -> None:
    assert_type(m.f1_score(y, p, average=average), float | Floats)
    report = m.classification_report(y, p, output_dict=as_dict)
    if not isinstance(report, str):
        assert_type(report["accuracy"], float)


def share_found(t: Tally) -> Proportion:
    assert_type(1 - t.fn / t.n, Floats)
    assert_type(t.unanswered_positives, Floats | float)
    assert_type(Proportion(t.total(t.tp), t.size).value, Floats)
    return Proportion(t.tp, t.n)


for score in (m.precision_score, m.recall_score, m.specificity_score, m.npv_score, m.f1_score, m.jaccard_score):
    assert_type(score(y, p), float)
    assert_type(score(y, p, average=None), Floats)
    assert_type(score(untyped, untyped, labels=untyped[:2], sample_weight=untyped, average="macro"), float)
    assert_type(score.__name__, str)
assert_type(m.f1_score(Tensor(), iter(y), pos_label=np.int8(0), sample_weight=2, zero_division=np.nan), float)
assert_type(m.f1_score(["a", "b"], ("a", "b"), labels={"a": 0}.keys(), average="micro", zero_division=0), float)
assert_type(m.fbeta_score(y, p, beta=2), float)
assert_type(m.fbeta_score(y, p, beta=2, average=None), Floats)
assert_type(m.precision_recall_fscore_support(y, p), tuple[Floats, Floats, Floats, Counts])
assert_type(m.precision_recall_fscore_support(y, p, average="macro", warn_for=()), tuple[float, float, float, None])

assert_type(m.confusion_matrix(untyped, untyped), NDArray[np.int64])
assert_type(m.confusion_matrix(y, p, sample_weight=untyped), Counts)
assert_type(m.confusion_matrix(y, p, sample_weight=untyped, normalize="true"), Floats)
assert_type(m.multilabel_confusion_matrix(y, p, labels=range(2)), Counts)
assert_type(m.accuracy_score(y, p) + m.zero_one_loss(y, p) + m.hamming_loss(y, p), float)
assert_type(m.balanced_accuracy_score(y, p) + m.matthews_corrcoef(y, y), float)
assert_type(m.cohen_kappa_score(y, p, weights="linear"), float)
assert_type(m.class_likelihood_ratios(y, p, replace_undefined_by={"LR+": 1, "LR-": 1}), tuple[float, float])

assert_type(m.classification_report(untyped, untyped, target_names=np.array(["no", "yes"])), str)
report = m.classification_report(y, p, output_dict=True)
assert_type(report["accuracy"], float)
assert_type(report["1"]["recall"], float)
assert_type(list(report.values()), list[dict[str, float] | float])
assert type(report) is dict

assert_type(m.roc_auc_score(untyped, untyped, multi_class="ovr"), float)
assert_type(m.roc_auc_score(y, s, average=None), float | Floats)
assert_type(m.average_precision_score(y, s), float)
assert_type(m.average_precision_score(y, s, average=None), float | Floats)
assert_type(m.log_loss(y, s) + m.brier_score_loss(y, s, scale_by_half=False), float)
assert_type(m.top_k_accuracy_score(y, s, k=np.int64(1), labels=np.arange(2)), float)
assert_type(m.roc_curve(y, s), tuple[Floats, Floats, Floats])
assert_type(m.det_curve(y, s), tuple[Floats, Floats, Floats])
assert_type(m.precision_recall_curve(y, s), tuple[Floats, Floats, Thresholds])
assert_type(m.confusion_matrix_at_thresholds(y, s), tuple[Floats, Floats, Floats, Floats, Thresholds])
assert_type(m.metric_at_thresholds(y, s, m.f1_score), tuple[NDArray[np.number], Thresholds])
assert_type(m.auc(*m.roc_curve(y, s)[:2]), float)

# scikit-learn declares no types.
assert_type(make_scorer(m.f1_score), Any)
assert_type(m.mean_squared_error, Any)
assert_type(m.cluster.contingency_matrix, Any)
assert_type(cosine_similarity, Any)

display = m.ConfusionMatrixDisplay.from_estimator(Model(), list(s), y, ax=Figure().add_subplot(), xticks_rotation=45)
assert_type(display, m.ConfusionMatrixDisplay)
assert_type(display.ax_, Axes)
assert_type(display.figure_, Figure | SubFigure)
assert_type(display.im_, AxesImage)
assert_type(display.text_, NDArray[np.object_] | None)
"""

# In strict mode an ignore that silences nothing is an error, so each of these has to be caught.
SLIPS = """
m.f1_score(y, p, average="marco")  # type: ignore[call-overload]
m.f1_score(y, p, zero_division="ignore")  # type: ignore[call-overload]
m.f1_score(y, p, pos_label=[1])  # type: ignore[call-overload]
m.f1_score(y, p, weights=s)  # type: ignore[call-overload]
m.f1_score(y, p).mean()  # type: ignore[attr-defined]
m.fbeta_score(y, p)  # type: ignore[call-overload]
m.precision_recall_fscore_support(y, p, warn_for=["f1"])  # type: ignore[list-item]
m.precision_recall_fscore_support(y, p, average="macro")[3].sum()  # type: ignore[attr-defined]
m.confusion_matrix(y, p, normalize="rows")  # type: ignore[call-overload]
m.confusion_matrix(y, p, labels=2)  # type: ignore[call-overload]
m.accuracy_score(y, None)  # type: ignore[arg-type]
m.accuracy_score(1, 1)  # type: ignore[arg-type]
m.cohen_kappa_score(y, p, weights="square")  # type: ignore[arg-type]
m.classification_report(y, p)["accuracy"]  # type: ignore[index]
report["accuracy"]["recall"]  # type: ignore[index]
m.roc_auc_score(y, s, multi_class="ovx")  # type: ignore[call-overload]
m.average_precision_score(y, s, average="binary")  # type: ignore[call-overload]
m.brier_score_loss(y, s, scale_by_half="yes")  # type: ignore[arg-type]
m.top_k_accuracy_score(y, s, k=1.5)  # type: ignore[arg-type]
m.confusion_matrix_at_thresholds(y, s, label=1)  # type: ignore[call-arg]
fpr, tpr = m.roc_curve(y, s)  # type: ignore[misc]
m.ConfusionMatrixDisplay.from_predictions(y, p, normalize="rows")  # type: ignore[arg-type]
m.ConfusionMatrixDisplay.from_estimator(y, s, y)  # type: ignore[arg-type]
display.plot(ax=Figure())  # type: ignore[arg-type]
display.plot(xticks_rotation="diagonal")  # type: ignore[arg-type]
"""


def test_right_calls_pass_and_slips_are_caught(need, tmp_path, monkeypatch):
    check_types(need("mypy.api"), RIGHT + SLIPS, tmp_path, monkeypatch)


def test_right_calls_run(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(RIGHT)
    runpy.run_path(str(script))


def public_functions():
    display = metrics.ConfusionMatrixDisplay
    yield from (display.__init__, display.plot, display.from_predictions, display.from_estimator)
    yield from (getattr(metrics, name) for name in OWN if name.islower())


@pytest.mark.parametrize("function", list(public_functions()), ids=lambda function: function.__name__)
def test_nothing_public_is_any(function):
    annotations = inspect.get_annotations(function)
    assert set(annotations) == {*inspect.signature(function).parameters, "return"} - {"self"}
    for name, annotation in annotations.items():
        # NumPy itself writes an array's unknown shape as tuple[Any, ...].
        written = str(annotation).replace("tuple[typing.Any, ...]", "").replace("ndarray[typing.Any,", "")
        assert not re.search(r"\bAny\b", written), name


@pytest.mark.parametrize("name", [name for name in OWN if typing.get_overloads(getattr(metrics, name))])
def test_overloads_repeat_the_real_parameters(name):
    function = getattr(metrics, name)
    real = inspect.signature(function).parameters
    offered = set()
    for variant in typing.get_overloads(function):
        for parameter in inspect.signature(variant).parameters.values():
            assert parameter.kind == real[parameter.name].kind
            assert parameter.default in (real[parameter.name].default, parameter.empty)
            offered.add(parameter.name)
    assert offered == set(real)


def test_arrays_have_the_dtypes_that_are_promised():
    actual, scores = np.array([0, 1, 1, 0], np.int8), np.array([0.1, 0.9, 0.4, 0.6], np.float32)
    assert metrics.confusion_matrix(actual, actual).dtype == np.int64
    floats = [
        metrics.confusion_matrix(actual, actual, sample_weight=scores),
        metrics.confusion_matrix(actual, actual, normalize="all"),
        metrics.f1_score(actual, actual, sample_weight=scores, average=None),
        *metrics.roc_curve(actual, scores),
        *metrics.det_curve(actual, scores),
        *metrics.precision_recall_curve(actual, scores)[:2],
        *metrics.confusion_matrix_at_thresholds(actual, scores)[:4],
    ]
    assert {array.dtype for array in floats} == {np.dtype(np.float64)}


def test_only_public_names_show():
    assert all(vars(metrics)[name].__module__.startswith("confmat.metrics.") for name in OWN)
