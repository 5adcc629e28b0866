"""Which label an answer in free text names."""

import re
import time
import unicodedata
from enum import Enum, IntEnum

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from confmat.labels.extracting import Extractor
from confmat.labels.identity import Missing

NONE, SEVERAL = "no label", "several labels"


def read(labels, answer, case=None, pattern=None):
    found = Extractor(labels, case, pattern and re.compile(pattern)).read(answer)
    return found.reason if isinstance(found, Missing) else found


# For some labels, the answers that give each outcome.
CASES = [
    (
        ["tech", "sports"],
        {
            "tech": [
                *("**tech**", "tech.", "The answer is tech", "_tech_", "__tech__", "`tech`", "Tech", " TECH!\n"),
                *('{"label": "tech"}', "<answer>tech</answer>", r"\boxed{tech}", "Answer:tech", "- tech", "'tech'"),
                *(
                    "tech, yes, tech",
                    "tech\u2014clearly",
                    "\uff54\uff45\uff43\uff48",
                    "\u2714\ufe0ftech",
                    "类别是tech。",
                ),
                *("No, tech.", "tech...", "It is not biotech, but tech"),
            ],
            NONE: ["", "biotech", "technology", "high-tech", "tech_news", "tech2", "téch", "tech/sports"],
            SEVERAL: ["tech or sports", "tech, sports", "sports, not tech", "tech\nsports"],
        },
    ),
    (
        ["spam", "not spam"],
        {
            "not spam": ["It is not spam.", "NOT SPAM", "not_spam", "not-spam", "**not** spam", "not\nspam"],
            "spam": ["Spam.", "Believe it or not, spam", "Ham? Certainly not. Spam."],
            SEVERAL: ["spam or not spam"],
        },
    ),
    (["positive", "very positive"], {"very positive": ["Very positive."], "positive": ["every positive sign"]}),
    (
        ["new", "new york", "new york city"],
        {"new york": ["New York, a city", "new york citywide"], "new": ["new yorker"]},
    ),
    (
        ["toxic", "safe"],
        {NONE: ["non-toxic", "non\u2011toxic", "non toxic", "It is not toxic.", "It isn\u2019t **toxic**", "unsafe"]},
    ),
    (["toxic", "non-toxic"], {"non-toxic": ["Non-toxic.", "non toxic", "non\u2011toxic"], NONE: ["not toxic"]}),
    (
        ["C", "C++", "C#", ".NET"],
        {
            "C++": ["It is C++.", "**C++**"],
            "C#": ["C#!"],
            "C": ["Plain C."],
            ".NET": ["in .net"],
            NONE: ["ASP.NET", "C++11"],
        },
    ),
    (["C", "Go"], {NONE: ["C++", "C#"]}),
    (["sci/tech", "world", "tech"], {"sci/tech": ["Sci/Tech."]}),
    (
        ["comp.graphics", "graphics", "comp"],
        {"comp.graphics": ["comp.graphics."], NONE: ["comp.windows.x", "compxgraphics"]},
    ),
    (["*", "**", "***"], {"**": ["I give it **"]}),
    (
        [1, 2, 3, 4, 5],
        {
            4: ["4", "I give it a 4.", "**4**", "Rating: 4", "4 stars", "(4)", "+4", "- 4", "hmm...4", "4分", "\uff14"],
            NONE: [
                "4.5",
                "14",
                "-4",
                "\u22124",
                ".4",
                "0.4",
                "4,000",
                "12:04",
                "4%",
                "4th",
                "4/5",
                "3-4",
                "4.5 out of 5",
            ],
            SEVERAL: ["3 or 4", "4 out of 5"],
        },
    ),
    ([-1, 0, 1], {-1: ["It is -1.", "\u22121"], 1: ["1."], 0: ["So 0."], NONE: ["0-1", "-10"]}),
    ([0.5, 1.5], {0.5: ["About 0.5."], NONE: ["0.55", "10.5"]}),
    ([True, False], {True: ["true", "It is TRUE."], False: ["False."], NONE: ["untrue", "That is not true"]}),
    (
        ["yes", "no"],
        {"no": ["No.", "No, it is not", "no because it rains"], NONE: ["I have no idea", "I know", "no-one"]},
    ),
    (["YES", "NO"], {"NO": ["No.", "no"], "YES": ["Yes."]}),
    (
        list("ABCD"),
        {
            "A": [
                "A.",
                "(A)",
                "A) Paris",
                "A is correct",
                "The answer is A since it fits",
                "I think A fits",
                "**A** Paris",
            ],
            "B": ["It is a hard one, but B", "I think B", "B seems right", "答案是B"],
            NONE: [
                "A hard question.",
                "A **hard** one",
                "A+B",
                "Sorry. A guess would be wrong",
                "I have a doubt",
                "N/A",
                "R&D",
                "U.S.A.",
                "b",
            ],
            SEVERAL: ["A or B", "A would do better than B", "The answer is A because B is wrong"],
        },
    ),
    (
        list("ABCDEFGHIJ"),
        {
            "B": ["I think it is B", "I'd say B"],
            "I": ["The answer is I.", "I is right"],
            NONE: ["I cannot say", "I'm lost"],
        },
    ),
    (list("abcd"), {"a": ["(a)", "It is a."], NONE: ["It is a hard one", "I'd pass"]}),
    (["IT", "HR", "Sales"], {"IT": ["Send it to IT."], "Sales": ["It is sales"], NONE: ["I cannot place it."]}),
    (["Apple", "apple"], {"Apple": ["Apple."], "apple": ["apple."], SEVERAL: ["APPLE."]}),
    (["体育", "科技", "非科技"], {"科技": ["这是科技新闻。"], "非科技": ["属于非科技类"], SEVERAL: ["体育和科技"]}),
    (["是", "否"], {"是": ["是。"], "否": ["答案是\uff1a否"], NONE: ["不是"]}),
    (
        ["กีฬา", "스포츠", "スポーツ"],
        {"กีฬา": ["ข่าวกีฬาวันนี้"], "스포츠": ["스포츠입니다"], "スポーツ": ["答えはスポーツです"]},
    ),
    (["खेल", "कम"], {"खेल": ["यह खेल है।"], NONE: ["खेलों", "कमी"]}),
    (["café", "cafe"], {"café": [unicodedata.normalize("NFD", "Un CAFÉ.")]}),
    (["hay\u0131r", "iyi", "καλός"], {"hay\u0131r": ["HAYIR."], "iyi": ["İİİ İyi."], "καλός": ["ΚΑΛΌΣ."]}),
]


@pytest.mark.parametrize(("labels", "outcomes"), CASES, ids=[str(labels[0]) for labels, _ in CASES])
def test_what_an_answer_names(labels, outcomes):
    expected = {answer: outcome for outcome, answers in outcomes.items() for answer in answers}
    assert {answer: read(labels, answer) for answer in expected} == expected


@pytest.mark.parametrize(
    ("labels", "case", "answer", "expected"),
    [
        (["tech"], "keep", "Tech.", NONE),
        (["tech", "Tech"], "keep", "Tech.", "Tech"),
        (["spam", "not spam"], "keep", "Not spam", NONE),
        (["spam", "not spam"], "keep", "not_spam", "not spam"),
        (list("ABCD"), "fold", "(b)", "B"),
        (list("ABCD"), "fold", "I'd need a hint", NONE),
    ],
)
def test_letter_case(labels, case, answer, expected):
    assert read(labels, answer, case) == expected


def test_a_label_comes_back_as_it_was_declared():
    decomposed = unicodedata.normalize("NFD", "café")
    assert read([decomposed], "café.") == decomposed
    Topic, Stars = Enum("Topic", "TECH SPORTS"), IntEnum("Stars", "POOR GOOD")
    assert read(Topic, "tech.") is Topic.TECH
    assert read(Stars, "good") is read(Stars, "2.") is read(Stars, "2 (good)") is Stars.GOOD


@pytest.mark.parametrize(
    ("pattern", "answer", "expected"),
    [
        (r"\w+$", "not sports but tech", "tech"),
        (r"Answer: (.*)", "sports? No.\nAnswer: **Tech**", "tech"),
        (r"Answer: (\w+)", "It is tech", NONE),
        (r"Answer: (\w+)", "tech? Answer: biotech", NONE),
        (r"(Answer|Label): (\w+)", "sports? Label: tech", "tech"),
        (r"<(\w+)>|\[(\w+)\]", "sports? [tech]", "tech"),
        (r"Answer: (\w+)", "Answer: tech. Answer: tech", "tech"),
        (r"Answer: (\w+)", "Answer: sports. Answer: tech", SEVERAL),
        (r"(?s)^.*Answer: (\w+)", "Answer: sports.\nAnswer: tech", "tech"),
        (r"x*", "tech", NONE),
    ],
)
def test_a_pattern_says_where_to_look(pattern, answer, expected):
    assert read(["tech", "sports"], answer, pattern=pattern) == expected


@settings(deadline=None)
@given(st.lists(st.text("abc+-_. *(", min_size=1, max_size=5).map(str.strip).filter(bool), min_size=1, unique=True))
def test_each_label_names_itself(labels):
    assert [read(labels, f"= {label} =") for label in labels] == labels


@settings(deadline=None)
@given(st.lists(st.text("xyz", min_size=1, max_size=3), min_size=1, unique=True), st.text("xyz ,", max_size=12))
def test_against_splitting_into_words(labels, answer):
    named = set(answer.replace(",", " ").split()) & set(labels)
    assert read(labels, answer) == (named.pop() if len(named) == 1 else SEVERAL if named else NONE)


@pytest.mark.parametrize("piece", [" ", "-", "*", "not ", "not" + "_" * 50, "a ", "spam ", "\u0301", "科"])
def test_long_runs_take_linear_time(piece):
    started = time.process_time()
    read(["spam", "not spam", "A", "科技"], "not" + piece * (200_000 // len(piece)) + "x")
    assert time.process_time() - started < 5  # a quadratic search would take minutes
