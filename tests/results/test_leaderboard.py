"""Many models in order: the order, the leaders, and what a leaderboard shares with every result."""

import json
import pickle
from decimal import Decimal

import numpy as np
import pytest
from pytest import approx, raises
from scipy.special import softmax
from scipy.stats import binomtest
from sklearn import metrics
from statsmodels.stats.multitest import multipletests

import confmat
from confmat import ConfmatError, rank

from helpers import binormal, guessed, noted
from pictures import assert_readable

RNG = np.random.default_rng(16)
ACTUAL = RNG.integers(4, size=900)
MODELS = {name: guessed(RNG, ACTUAL, skill, 4) for name, skill in {"a": 0.7, "b": 0.8, "c": 0.5, "d": 0.79}.items()}
FLAGS, FIRST = binormal(RNG, 600)
SCORES = {"plain": FIRST, "noisy": FIRST + 2 * RNG.normal(size=600), "close": FIRST + RNG.normal(size=600) / 20}
CLASS_SCORES = {
    name: softmax(RNG.normal(skill * np.eye(4)[ACTUAL]), axis=1) for name, skill in {"x": 1, "y": 2}.items()
}


def mcnemar(first, other):
    gained, lost = np.sum(other & ~first), np.sum(first & ~other)
    return binomtest(int(gained), int(gained + lost)).pvalue


@pytest.mark.parametrize(
    ("metric", "keywords", "peer"),
    [
        (None, {}, metrics.accuracy_score),
        ("macro_f1", {}, lambda *pair: metrics.f1_score(*pair, average="macro")),
        ("f1", {}, lambda *pair: metrics.f1_score(*pair, average="macro")),
        ("error_rate", {}, lambda *pair: -metrics.zero_one_loss(*pair)),
        ("fbeta", {"beta": 2, "label": 3}, lambda *pair: metrics.fbeta_score(*pair, beta=2, average=None)[3]),
        ("kappa", {"weights": "quadratic"}, lambda *pair: metrics.cohen_kappa_score(*pair, weights="quadratic")),
        ("expected_cost", {"cost": np.triu(np.ones((4, 4)), 1)}, lambda actual, answer: -np.mean(answer > actual)),
    ],
)
def test_the_order_follows_the_metric_and_survives_saving(metric, keywords, peer, tmp_path):
    board = rank(ACTUAL, MODELS, metric=metric, **keywords)
    board.save(tmp_path / "board.json")
    values = {name: peer(ACTUAL, answers) for name, answers in MODELS.items()}
    for copy in (board, confmat.load(tmp_path / "board.json"), pickle.loads(pickle.dumps(board)), board + board):
        assert copy.order == sorted(values, key=values.get, reverse=True)
        assert copy.table()[0]["value"] == approx(abs(max(values.values())))
    assert "c" not in board.leaders


def test_leaders_are_by_mcnemars_test_with_bonferronis_correction():
    board, right = rank(ACTUAL, MODELS), {name: answers == ACTUAL for name, answers in MODELS.items()}
    first, *others = board.order
    rejected, adjusted, *_ = multipletests([mcnemar(right[first], right[name]) for name in others], method="bonferroni")
    assert board.leaders == [first, *(name for name, is_worse in zip(others, rejected) if not is_worse)]
    assert sorted(board.leaders) == ["b", "d"]
    assert [model["difference"]["p_value"] for model in board.to_dict()["models"][1:]] == approx(adjusted)


def test_a_model_that_one_test_rejects_may_lead_among_many():
    actual = np.arange(400) % 2
    slightly_worse = np.where(np.arange(400) < 7, 1 - actual, actual)  # McNemar's p is 2 / 2**7
    assert rank(actual, {"best": actual, "other": slightly_worse}).leaders == ["best"]
    poor = {f"poor {place}": 1 - actual for place in range(3)}
    assert rank(actual, {"best": actual, "other": slightly_worse, **poor}).leaders == ["best", "other"]


def test_a_poor_model_is_no_leader_however_few_the_draws():
    """Weighted kappa's interval is from draws, which alone could give no p-value under a thousandth."""
    models = {str(place): MODELS["c"] for place in range(60)}
    assert rank(ACTUAL, {"good": MODELS["b"], **models}, metric="kappa", weights="linear").leaders == ["good"]


@pytest.mark.parametrize(
    "keywords",
    [{}, {"weight": 1 + np.arange(900) % 3}, {"cluster": np.arange(900) // 9}, {"by": np.arange(900) % 2}],
    ids=str,
)
def test_its_parts_are_what_count_and_compare_give(keywords):
    board = rank(ACTUAL, MODELS, **keywords)
    assert board["c"] == confmat.count(ACTUAL, MODELS["c"], **keywords)
    pair, compared = board.pair("a", "d"), confmat.compare(ACTUAL, MODELS["a"], MODELS["d"], **keywords)
    assert pair == compared and pair.difference("macro_f1") == compared.difference("macro_f1")
    assert str(pair).startswith('The baseline is "a" and the candidate is "d": 900 rows')
    two = rank(ACTUAL, {name: MODELS[name] for name in "bc"}, **keywords).to_dict()["models"][1]["difference"]
    assert two == board.pair("b", "c").difference().to_dict()


def test_scores():
    areas = {name: metrics.roc_auc_score(FLAGS, scores) for name, scores in SCORES.items()}
    for board in (rank(FLAGS, SCORES), rank(FLAGS, score=SCORES), rank(FLAGS, SCORES, metric="auc")):
        assert board.order == sorted(areas, key=areas.get, reverse=True)
        assert sorted(board.leaders) == ["close", "plain"]
        assert board["noisy"].metric("roc_auc") == approx(areas["noisy"])
    assert (
        board.pair("plain", "noisy").difference() == confmat.compare_scores(FLAGS, FIRST, SCORES["noisy"]).difference()
    )
    with raises(ConfmatError, match="holds scores"):
        rank(FLAGS, SCORES, metric="f1")


@pytest.mark.parametrize("kind", [float, np.float32, np.float16, Decimal])
@pytest.mark.parametrize("digits", [1, 2, 6])
def test_fractions_of_any_type_are_taken_as_scores(kind, digits):
    actual = np.arange(1000) % 2
    noise = np.random.default_rng(0).uniform(0.1, 0.9, 1000).round(digits)
    scores = {"weak": noise, "strong": (noise + actual) / 2}
    given = {name: np.array([kind(score) for score in own]) for name, own in scores.items()}
    board = rank(actual, given)
    assert board.order == ["strong", "weak"]
    assert board["weak"].metric("roc_auc") == approx(metrics.roc_auc_score(actual, given["weak"].astype(float)))
    with raises(ConfmatError, match="holds scores such as"):
        confmat.count(actual, given["weak"])


def test_ids_with_a_gap_are_not_taken_as_scores():
    ids = np.array([np.nan, *range(5, 1004)])
    with raises(ConfmatError, match=r"\(5, 6, 7 and so on\), so it looks like an id"):
        rank(np.arange(1000) % 2, {"a": ids, "b": ids})


def test_a_later_leader_is_not_said_to_be_as_good_as_the_others():
    actual = np.arange(2000) % 2
    wrong = {"first": slice(0, 200), "second": slice(200, 405), "third": slice(200, 420)}
    answers = {name: actual.copy() for name in wrong}
    for name, rows in wrong.items():
        answers[name][rows] = 1 - actual[rows]
    board = rank(actual, answers)
    assert len(board.leaders) == 3 and board.pair("second", "third").verdict() == "worse"
    assert "3 leaders, and the best model is likely to be among them." in " ".join(str(board).split())


def test_a_score_for_each_class():
    board = rank(ACTUAL, CLASS_SCORES, metric="log_loss")
    assert (board.order, board.leaders) == (["y", "x"], ["y"])
    assert board.table()[0]["value"] == approx(metrics.log_loss(ACTUAL, CLASS_SCORES["y"]))
    assert board["x"].top_class == confmat.count(ACTUAL, CLASS_SCORES["x"].argmax(1))


def test_rare_positives_are_ranked_by_f1():
    actual = np.arange(1000) < 20
    board = rank(actual, {"idle": np.zeros(1000, bool), "keen": np.arange(1000) < 50})
    assert (board.metric, board.order) == ("f1", ["keen", "idle"])
    assert (
        rank(actual, {"idle": np.zeros(1000, bool), "keen": np.arange(1000) < 50}, metric="accuracy").order[0] == "idle"
    )


def test_classes_where_another_model_does_better():
    specialist = np.where(ACTUAL == 2, 2, MODELS["c"])
    board = rank(ACTUAL, {**MODELS, "specialist": specialist})
    assert board.better_classes == {"specialist": [2]}
    assert f'"specialist" has a clearly higher recall than "{board.order[0]}" for "2".' in str(board)
    assert rank(ACTUAL, MODELS).better_classes == {}


def test_an_undefined_value_comes_last_and_does_not_lead():
    board = rank([0, 1, 1, 0], {"never": [0, 0, 0, 0], "poor": [1, 1, 0, 1], "good": [0, 1, 1, 0]}, metric="precision")
    assert (board.order, board.leaders) == (["good", "poor", "never"], ["good", "poor"])
    assert '"never" cannot be ranked' in str(board) and noted(board, 'For "never"', "precision is undefined")


def test_masks_without_clusters_rule_no_model_out():
    actual = RNG.integers(2, size=(4, 8, 8))
    board = rank(actual, {"right": actual, "wrong": 1 - actual})
    assert board.leaders == ["right", "wrong"] and "clearly" not in str(board) and "95%" not in board.report()


def test_ties_share_a_rank_and_keep_their_order():
    board = rank(ACTUAL, {"z": MODELS["b"], "a": MODELS["b"], "m": MODELS["c"]})
    assert board.order == ["z", "a", "m"] and board.table("accuracy")["rank"] == [1, 1, 3]
    assert "ties for first place" in str(board)


@pytest.mark.parametrize(("actual", "models"), [(ACTUAL, MODELS), (FLAGS, SCORES), (ACTUAL, CLASS_SCORES)])
def test_parts_merge_into_the_whole_in_any_order_of_models(actual, models):
    head = rank(actual[:250], {name: own[:250] for name, own in models.items()})
    tail = rank(actual[250:], {name: models[name][250:] for name in reversed(models)})
    whole = rank(actual, models)
    assert (head + tail).order == whole.order and (head + tail).table()["value"] == approx(whole.table()["value"])
    with raises(ConfmatError, match="Only one of the tables has the model"):
        head + rank(actual, {f"{name}2": own for name, own in models.items()})


def test_tables_that_rank_by_different_metrics_do_not_merge():
    assert (rank(ACTUAL, MODELS, metric="macro_f1") + rank(ACTUAL, MODELS, metric="dice", average="macro")).n == 1800
    with raises(ConfmatError, match="rank by"):
        rank(ACTUAL, MODELS, metric="mcc") + rank(ACTUAL, MODELS, metric="kappa")


def test_relabelling_keeps_the_metrics_class():
    board = rank(ACTUAL, MODELS, metric="recall[3]")
    renamed = board.relabel(list("wxyz"))
    assert (renamed.metric, renamed.order) == ("recall[z]", board.order)
    costly = rank(ACTUAL, MODELS, metric="expected_cost", cost={(0, 3): 50})
    assert costly.relabel(list("wxyz")).table()[0]["value"] == costly.table()[0]["value"]


def test_metrics_add_columns_and_rank_only_where_no_metric_was_given():
    assert rank(ACTUAL, MODELS, metric="mcc").to_dict(metrics="kappa")["metric"] == "mcc"
    assert rank(ACTUAL, MODELS).to_dict(metrics=["macro_flagged", "kappa"])["metric"] == "kappa"


def test_each_models_mean_and_sd_over_folds():
    folds = np.arange(900) % 5
    board = rank(ACTUAL, {**MODELS, "e": ACTUAL}, by=folds)
    for spread in board.to_dict()["spreads"]:
        answers = MODELS.get(spread["model"], ACTUAL)
        each = [np.mean((answers == ACTUAL)[folds == fold]) for fold in range(5)]
        assert (spread["mean"], spread["sd"]) == approx((np.mean(each), np.std(each, ddof=1)))
    assert board.groups[3].order[0] == "e" and "Each model's accuracy over the 5 groups" in str(board)


@pytest.mark.parametrize("name", ["actual", "predicted", "weight", "by", "x score", "baseline", "<b>$1$</b>\x1b", 7])
def test_a_model_may_have_any_name(name, tmp_path):
    board = rank(["a", "b", "b"], {name: ["a", "b", "c"], "other": ["a", "a", "a"]})
    board.save(tmp_path / "board.json")
    assert confmat.load(tmp_path / "board.json").order == [str(name), "other"]
    assert board.labels == ["a", "b", "c"] and board[name].accuracy == approx(2 / 3)
    assert "<b>$" not in board.report() and "\x1b" not in str(board) and json.dumps(board.to_dict())
    assert_readable(board.plot().figure)


@pytest.mark.parametrize("kind", ["models", "differences", "metrics", "groups", "matrices"])
def test_thirty_models_plot(kind):
    models = {f"checkpoint {place}": guessed(np.random.default_rng(place), ACTUAL, 0.7, 4) for place in range(30)}
    assert_readable(rank(ACTUAL, models, by=ACTUAL % 2).plot(kind).figure)


def test_long_names_keep_the_summary_narrow():
    board = rank(ACTUAL, {f"a very long name for model {name}": own for name, own in MODELS.items()})
    assert max(map(len, str(board).splitlines())) <= 100


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rank(ACTUAL, {"a": ACTUAL}), "two models or more"),
        (lambda: rank(ACTUAL, ACTUAL), "which models"),
        (lambda: rank(ACTUAL, {"a": ACTUAL, "b": ACTUAL[1:]}), "model 'b' has 899"),
        (lambda: rank(ACTUAL, {1: ACTUAL, "1": ACTUAL}), "read alike"),
        (lambda: rank(ACTUAL, MODELS, metric="macro_prevalence"), "cannot rank"),
        (lambda: rank(ACTUAL, MODELS, metric="recall[9]"), "not a class"),
        (lambda: rank(ACTUAL, MODELS, beta=2), "metric="),
        (lambda: rank(ACTUAL, MODELS, id=ACTUAL), "model="),
        (lambda: rank(ACTUAL, MODELS, score=MODELS), "not both"),
        (lambda: rank(ACTUAL, {"a": CLASS_SCORES["x"], "b": RNG.random(900)}, metric="auc"), "4 columns"),
        (lambda: rank(FLAGS, SCORES, metric="log_loss"), "model 'plain'.* needs probabilities"),
        (lambda: rank(ACTUAL, MODELS)["e"], "no model 'e'"),
        (lambda: rank(ACTUAL, MODELS).pair("a", "a"), "two different"),
        (lambda: confmat.compare(ACTUAL, *MODELS.values()), "use rank"),
        (lambda: confmat.compare_scores(FLAGS, SCORES), "use rank"),
    ],
)
def test_refusals(call, message):
    with raises(ConfmatError, match=message):
        call()
