"""Every sentence is true of the rows that it stands beside."""

import numpy as np
import pytest

import confmat
from confmat import count, from_counts

from helpers import guessed

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


def findings(result, **options):
    return " ".join(result.summary(**options)._summary.findings())


def test_each_heading_says_what_it_assumed():
    actual, old, new, ids = [0, 1, 1, 0], [0, 1, 0, 0], [1, 1, 1, 0], list("aabb")
    for keywords, said in (({}, "rows taken as independent"), ({"cluster": ids}, "4 rows in 2 clusters")):
        cm, sweep = count(actual, old, **keywords), confmat.sweep(actual, old, **keywords)
        others = [function(actual, old, new, **keywords) for function in (confmat.compare, confmat.compare_scores)]
        for result in (cm, sweep, sweep.choose("f1"), confmat.compare(cm, cm), *others):
            assert said in str(result).splitlines()[0] and said in result.report()


def test_identical_groups_seldom_differ():
    rng, said = np.random.default_rng(0), 0
    for _ in range(150):
        actual = rng.integers(0, 2, 1200)
        said += "Groups differ" in findings(count(actual, guessed(rng, actual, 0.6, 2), by=np.arange(1200) % 2))
    assert said <= 9


def test_a_gap_in_one_class_is_found_where_the_averages_hide_it():
    actual, site = np.arange(600) % 3, np.where(np.arange(600) < 300, "North", "South")
    is_missed = (actual == np.where(site == "North", 0, 1)) & (np.arange(600) % 30 >= 3)
    said = findings(count(actual, np.where(is_missed, 2, actual), by=site))
    assert 'Groups differ in the recall of "0": it is 100% in "South" and 10.0% in "North".' in said
    assert "No gap" not in said


def test_no_gap_is_claimed_only_of_what_was_tested():
    cm = count(np.arange(60) % 3, np.arange(60) % 3, by=np.arange(60) // 30)
    assert "No gap between groups in accuracy is larger" in findings(cm, metrics="accuracy")


def test_the_groups_that_are_named_are_those_that_clearly_differ():
    rows = [900, 100, 600, 400, 1, 1]
    correct, site = np.repeat([1, 0, 1, 0, 1, 0], rows), np.repeat(list("AABBCC"), rows)
    said = findings(count(np.ones(2002, int), correct, by=site), metrics="accuracy")
    assert 'it is 90.0% in "A" and 60.0% in "B"' in said


def test_a_model_that_ties_with_the_commonest_answer_seldom_beats_it():
    rng = np.random.default_rng(0)
    tables = rng.multinomial(400, [0.2 * 0.8, 0.2 * 0.2, 0.8 * 0.2, 0.8 * 0.8], 300)
    texts = [str(from_counts(tp=tp, fn=fn, fp=fp, tn=tn).summary("accuracy")) for tp, fn, fp, tn in tables]
    assert sum("Accuracy beats" in text for text in texts) <= 12


def test_the_weakest_classes_are_below_the_others():
    assert "lowest" not in findings(count(list("aabbcc"), list("abbcca")))
    said = findings(count(list("aaaabbbbcccc"), list("aaaabbbacccb")))
    assert 'lowest for "b" (0.75).' in said


def test_a_share_of_weight_is_called_one():
    cm = count([1, 1, 0, 0], [1, 0, 0, 0], weight=[3, 1, 1, 1])
    assert "It finds 75.0% of the positive cases, by weight" in findings(cm)
    assert "weigh 4, and those that were found weigh 3" in cm.report() and "Of the" not in cm.report()


def test_keywords_do_not_change_what_a_sentence_is_about():
    cm = from_counts(tp=1, fn=3, fp=0, tn=6)
    assert "It finds 25.0%" in findings(cm, metrics="recall", label=0)
    assert "never predicts" in findings(from_counts(tp=0, fn=3, fp=0, tn=6), undefined=0)
    assert "75.0% of the time" in findings(confmat.sweep([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), max_fpr=0.1)
