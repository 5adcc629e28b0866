"""What ten times the rows, classes or groups costs, and the memory of the largest jobs."""

import sys
import tracemalloc
from functools import partial

import numpy as np
from targets import evaluating, write_csv
from timing import Process, best_times, duration, many_models, predictions, probabilities

import confmat

MANY_CLASSES = """
import numpy as np, confmat
rng = np.random.default_rng(0)
actual = rng.integers(0, 100_000, 10**6)
print(len(str(confmat.count(actual, np.where(rng.random(10**6) < 0.8, actual, rng.integers(0, 100_000, 10**6))))))
"""


def summary(*columns, **keywords):
    return str(confmat.count(*columns, **keywords))


def leaderboard(*columns):
    return str(confmat.rank(*columns))


JOBS = {
    "The summary, 1e6 to 1e7 rows": lambda times: partial(summary, *predictions(10**6 * times, 10)),
    "The summary, 1e4 to 1e5 classes of 10 rows each": lambda times: partial(
        summary, *predictions(10**5 * times, 10**4 * times)
    ),
    "The summary, 100 to 1,000 groups of 100 rows each": lambda times: partial(
        summary, *predictions(10**4 * times, 2), by=np.arange(10**4 * times) // 100
    ),
    "A sweep's summary, 3e5 to 3e6 scores": lambda times: partial(
        lambda *columns: str(confmat.sweep(*columns)), *probabilities(3 * 10**5 * times)
    ),
    "A leaderboard's summary, 10 to 100 models on 1e6 rows": lambda times: partial(
        leaderboard, *many_models(10 * times)
    ),
}


def peak_memory(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def table(folder, seconds):
    yield "| Job | Time of the larger | Time grows | Memory grows |\n|---|--:|--:|--:|"
    for title, job in JOBS.items():
        small, large = job(1), job(10)
        _, times = best_times([small, large], seconds)
        yield (
            f"| {title} | {duration(times[1])} | {times[1] / times[0]:.1f}x | "
            f"{peak_memory(large) / peak_memory(small):.1f}x |"
        )
    yield "\n| A leaderboard's summary, 20 models on 1e6 rows | Time | Memory beyond the input |\n|---|--:|--:|"
    for title, classes in (("10 classes", 10), ("1,000 classes", 1000), ("Scores", 0)):
        job = partial(leaderboard, *many_models(20, classes))
        yield f"| {title} | {duration(best_times([job], seconds)[1][0])} | {peak_memory(job) >> 20} MB |"
    yield "\n| Whole process | Time | Peak memory |\n|---|--:|--:|"
    processes = {"1e6 rows of 100,000 classes, with the summary": Process(sys.executable, "-c", MANY_CLASSES)}
    header, body = write_csv(folder / "rows.csv", 10**7).read_bytes().split(b"\n", 1)
    with open(folder / "huge.csv", "wb") as huge:
        huge.writelines([header, b"\n", *[body] * 10])
    processes |= {
        f"`confmat eval` on {size} rows": evaluating(folder / name)
        for size, name in (("1e7", "rows.csv"), ("1e8", "huge.csv"))
    }
    for title, process in processes.items():
        yield f"| {title} | {duration(best_times([process], seconds)[1][0])} | {process.megabytes} MB |"
