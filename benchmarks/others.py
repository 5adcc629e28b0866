"""Other shapes and jobs, each beside the obvious way with a peer, which confmat must not be slower than."""

import gzip
import shutil
from functools import partial, reduce

import numpy as np
import pandas as pd
import pycm
from matplotlib import pyplot
from sklearn import metrics as sklearn
from statsmodels.stats.contingency_tables import mcnemar
from targets import accuracy_of, share_right, write_csv
from timing import Race, many_models, named, predictions, probabilities

import confmat


def by_crosstab(actual, predicted, **keywords):
    table = pd.crosstab(actual, predicted, **keywords)
    return sum(table.at[label, label] for label in table.index.intersection(table.columns)) / np.nansum(table)


def shapes(folder):
    forms = {
        "booleans": lambda codes: codes % 2 == 0,
        "floats": lambda codes: codes.astype("float32"),
        "fixed-width text": lambda codes: named(codes, 30).astype("U"),
        "text objects": lambda codes: named(codes, 30),
        "sparse ids": lambda codes: codes * 10**12 + 7,
        "negative ids": lambda codes: codes - 15,
        "sorted": np.sort,
        "skewed": lambda codes: np.where(np.arange(len(codes)) % 100, 0, codes),
        "strided": lambda codes: codes.repeat(3)[::3],
        "integers in lists": np.ndarray.tolist,
    }
    for rows, size in ((200, "200"), (3 * 10**6, "3e6")):
        columns = predictions(rows, 30)
        for title, form in forms.items():
            pair = list(map(form, columns))
            peers = {
                "scikit-learn": (lambda: share_right(sklearn.confusion_matrix(*pair)), 1),
                "crosstab": (lambda: by_crosstab(*map(pd.Series, pair)), 1),
            }
            if rows > 200 or title in ("booleans", "text objects", "sparse ids"):
                yield Race(f"{size} rows, {title}", partial(accuracy_of, *pair), peers)
        weights = probabilities(rows)[1]
        peers = {"scikit-learn": (lambda: share_right(sklearn.confusion_matrix(*columns, sample_weight=weights)), 1)}
        yield Race(f"{size} rows, weights", partial(accuracy_of, *columns, weight=weights), peers)
        holed = [np.where(weights < 0.05, np.nan, codes) for codes in columns]
        yield Race(
            f"{size} rows, missing values",
            partial(accuracy_of, *holed),
            {"crosstab": (partial(by_crosstab, *holed), 1)},
        )


def jobs(folder):
    actual, old = predictions(10**6, 1000)
    new, sites = np.where(actual % 2, old, predictions(10**6, 1000, seed=1)[1]), np.arange(10**6) % 5000
    yield Race(
        "`table()` with intervals, 1e6 rows of 1,000 classes",
        lambda: confmat.count(actual, old).table()["value"][-1],
        {
            "scikit-learn's report": (
                lambda: sklearn.classification_report(actual, old, output_dict=True)["999"]["f1-score"],
                1,
            )
        },
    )
    frame = pd.DataFrame({"site": sites, "actual": actual % 2, "predicted": old % 2})
    yield Race(
        "Accuracy for 5,000 groups, 1e6 rows",
        lambda: [cm.accuracy for cm in confmat.count(data=frame, by="site").groups.values()],
        {
            "groupby and scikit-learn": (
                lambda: [sklearn.accuracy_score(rows.actual, rows.predicted) for _, rows in frame.groupby("site")],
                1,
            )
        },
    )
    few = [actual % 10, old % 10, new % 10]
    yield Race(
        "Comparing two models, 1e6 rows of 10 classes",
        lambda: confmat.compare(*few).difference("accuracy").p_value,
        {"crosstab and statsmodels": (lambda: mcnemar(pd.crosstab(few[0] == few[1], few[0] == few[2])).pvalue, 1)},
    )
    models = many_models(20)

    def leaders_by_statsmodels():
        right = {name: answers == models[0] for name, answers in models[1].items()}
        first, *others = sorted(right, key=lambda name: -sklearn.accuracy_score(models[0], models[1][name]))
        tests = {name: mcnemar(pd.crosstab(right[first], right[name])).pvalue for name in others}
        return [first, *(name for name in others if tests[name] * len(others) > 0.05)]

    yield Race(
        "The leaders of 20 models, 1e6 rows of 10 classes",
        lambda: confmat.rank(*models).leaders,
        {"scikit-learn and statsmodels": (leaders_by_statsmodels, 2)},
    )
    parts = [predictions(2000, 100, seed) for seed in range(20)]
    ours, theirs = ([count(*part) for part in parts] for count in (confmat.count, pycm.ConfusionMatrix))
    yield Race(
        "Merging 20 matrices of 100 classes",
        lambda: sum(ours).accuracy,
        {"PyCM": (lambda: reduce(pycm.ConfusionMatrix.combine, theirs).Overall_ACC, 1)},
    )

    def through_pycm():
        theirs[0].save_obj(str(folder / "peer"), save_vector=False)
        with open(folder / "peer.obj") as file:
            return pycm.ConfusionMatrix(file=file).Overall_ACC

    yield Race(
        "Saving and loading, 100 classes",
        lambda: ours[0].save(folder / "ours.json") or confmat.load(folder / "ours.json").accuracy,
        {"PyCM": (through_pycm, 1)},
    )
    tags = [codes.reshape(-1, 20) == 0 for codes in predictions(10**7, 8)]
    yield Race(
        "Macro F1 of 20 tags, 5e5 rows",
        lambda: confmat.count_multilabel(*tags).metric("macro_f1"),
        {"scikit-learn": (lambda: sklearn.f1_score(*tags, average="macro"), 1)},
    )
    truths, scores = probabilities(10**6)

    def best_f1():
        precision, recall, _ = sklearn.precision_recall_curve(truths, scores)
        return np.nanmax(2 * precision * recall / (precision + recall))

    yield Race(
        "The threshold of best F1, 1e6 scores",
        lambda: confmat.sweep(truths, scores).choose(maximize="f1").cm.f1,
        {"scikit-learn": (best_f1, 1)},
    )


def formats(folder):
    rows = pd.read_csv(write_csv(folder / "rows.csv", 2 * 10**6))
    rows.to_parquet(folder / "rows.parquet")
    rows.to_json(folder / "rows.jsonl", orient="records", lines=True)
    rows.to_json(folder / "rows.json", orient="records")
    rows[:50_000].to_excel(folder / "rows.xlsx", index=False)
    rows[:200].to_csv(folder / "small.csv", index=False)
    with open(folder / "rows.csv", "rb") as plain, gzip.open(folder / "rows.csv.gz", "wb", 1) as packed:
        shutil.copyfileobj(plain, packed)
    readers = {
        "small.csv": pd.read_csv,
        "rows.csv": pd.read_csv,
        "rows.csv.gz": pd.read_csv,
        "rows.parquet": pd.read_parquet,
        "rows.jsonl": partial(pd.read_json, lines=True),
        "rows.json": pd.read_json,
        "rows.xlsx": pd.read_excel,
    }
    for name, read in readers.items():
        size = {"rows.xlsx": "5e4", "small.csv": "200"}.get(name, "2e6")
        peers = {
            "pandas and crosstab": (lambda: by_crosstab((frame := read(folder / name)).actual, frame.predicted), 1)
        }
        yield Race(
            f"`data=` a .{name.partition('.')[2]} of {size} rows",
            lambda: confmat.count(data=folder / name).accuracy,
            peers,
        )


def pictures(folder):
    def saved(draw):
        draw().figure.savefig(folder / "plot.png")
        pyplot.close("all")

    for classes in (2, 10, 100, 300):
        columns = predictions(50 * classes, classes)
        peers = {
            "scikit-learn": (partial(saved, lambda: sklearn.ConfusionMatrixDisplay.from_predictions(*columns).ax_), 1)
        }
        yield Race(f"A plot of {classes} classes, saved", partial(saved, lambda: confmat.count(*columns).plot()), peers)
        if classes in (10, 300):
            peers = {"PyCM": (lambda: pycm.ConfusionMatrix(*columns).save_html(str(folder / "peer")) and None, 1)}
            yield Race(
                f"A report of {classes} classes",
                lambda: confmat.count(*columns).report(folder / "ours.html") and None,
                peers,
            )


SUITES = [shapes, jobs, formats, pictures]
