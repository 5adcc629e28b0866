"""A program that swaps scikit-learn's metrics for the drop-in still runs."""

import subprocess
import sys
import textwrap
import warnings

import pytest
from sklearn import exceptions
from sklearn import metrics as sklearn
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from confmat import ConfmatWarning, metrics

WITHOUT_SKLEARN = "import sys; sys.modules['sklearn'] = None\n"


def run(code, before=""):
    """In a process of its own, since this one has imported scikit-learn."""
    done = subprocess.run([sys.executable, "-c", before + textwrap.dedent(code)], capture_output=True, text=True)
    return done.stdout + "".join(done.stderr.splitlines()[-1:])


@pytest.mark.parametrize("module", ["metrics", "metrics.pairwise", "metrics.cluster"])
def test_a_star_import_gives_all_that_it_gave(module):
    ours, theirs = {}, {}
    exec(f"from confmat.{module} import *", ours)
    exec(f"from sklearn.{module} import *", theirs)
    own = {name for name in dir(metrics) if module == "metrics" and not name.startswith("_")}
    assert ours.keys() == theirs.keys() | own
    assert all(ours[name] is getattr(metrics, name) for name in own)
    assert all(ours[name] is theirs[name] for name in theirs.keys() - own - {"cluster"})


def test_each_way_to_reach_a_name():
    from confmat.metrics import make_scorer
    from confmat.metrics.pairwise import cosine_similarity

    assert make_scorer is sklearn.make_scorer and metrics.RocCurveDisplay is sklearn.RocCurveDisplay
    assert cosine_similarity is metrics.pairwise.cosine_similarity is sklearn.pairwise.cosine_similarity
    assert metrics.cluster.contingency_matrix is sklearn.cluster.contingency_matrix
    assert metrics.f1_score is not sklearn.f1_score


def test_a_misspelt_name():
    assert not hasattr(metrics, "f1_scor")
    with pytest.raises(AttributeError, match=r"nor has sklearn\.metrics\. The nearest: 'f1_score'"):
        _ = metrics.f1_scor
    with pytest.raises(ImportError, match="The nearest: 'make_scorer'"):
        from confmat.metrics import make_scorre  # noqa: F401


def test_probes_and_our_own_functions_do_not_import_it():
    code = """
        import doctest, inspect, pickle, sys, warnings
        from confmat import metrics
        import confmat.metrics.pairwise as pairwise
        for module in (metrics, pairwise):
            inspect.getmembers(module), inspect.unwrap(module), doctest.DocTestFinder().find(module), repr(module)
            hasattr(module, "_repr_html_"), hasattr(module, "__version__")
        with warnings.catch_warnings(record=True) as caught:
            pickle.loads(pickle.dumps(metrics.precision_score))([0, 1], [0, 0])
        print(caught[0].category is metrics.UndefinedMetricWarning, "sklearn" in sys.modules)
    """
    assert run(code) == "True False\n"


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("from confmat import metrics; metrics.make_scorer", "AttributeError"),
        ("from confmat.metrics import make_scorer", "ImportError"),
        ("from confmat.metrics.pairwise import cosine_similarity", "ImportError"),
    ],
)
def test_without_scikit_learn_the_error_says_so(code, error):
    said = run(code, WITHOUT_SKLEARN)
    assert said.startswith(error) and "pip install scikit-learn" in said


def test_without_scikit_learn_our_names_work():
    code = (
        "from confmat.metrics import *; import confmat; print(f1_score([1], [1]), hasattr(confmat.metrics, 'r2_score'))"
    )
    assert run(code, WITHOUT_SKLEARN) == "1.0 False\n"


@pytest.mark.parametrize(
    "category", [exceptions.UndefinedMetricWarning, metrics.UndefinedMetricWarning, ConfmatWarning]
)
def test_filters_on_either_class(category):
    with pytest.warns(category) as caught:
        metrics.precision_score([0, 1], [0, 0])
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", category)
        metrics.roc_curve([1, 1], [0.2, 0.4])


def test_a_filter_that_is_set_after_our_first_warning():
    code = """
        import warnings
        from confmat import metrics
        metrics.precision_score([0, 1], [0, 0])
        from sklearn.exceptions import UndefinedMetricWarning
        warnings.simplefilter("error", UndefinedMetricWarning)
        metrics.precision_score([0, 1], [0, 0])
    """
    assert "UndefinedMetricWarning: precision is 0/0" in (said := run(code)) and said.startswith("confmat.")


def test_scorers_and_filters_in_workers():
    rows, labels = load_iris(return_X_y=True)
    ours, theirs = (module.make_scorer(module.precision_score, average="macro") for module in (metrics, sklearn))
    tree, depths = DecisionTreeClassifier(random_state=0), {"max_depth": [2, 3]}
    searches = [GridSearchCV(tree, depths, scoring=scorer, n_jobs=2).fit(rows, labels) for scorer in (ours, theirs)]
    assert searches[0].best_score_ == pytest.approx(searches[1].best_score_)
    with warnings.catch_warnings(), pytest.raises(exceptions.UndefinedMetricWarning):
        warnings.simplefilter("error", exceptions.UndefinedMetricWarning)
        cross_val_score(DummyClassifier(), rows, labels, scoring=ours, n_jobs=2, error_score="raise")
