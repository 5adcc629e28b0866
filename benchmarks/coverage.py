"""How often the default 95% intervals hold the truth.

Run: python benchmarks/coverage.py [--runs 2000] [--only TEXT] [--drawn SEED] [--each]
"""

import argparse
import itertools
import warnings
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np
from populations import EVERYONE, Classes, ClassScores, Sampling, Scores, Tags, random_sampling, roughly

import confmat

MANY = ["accuracy", "mcc", "kappa", "macro_precision", "macro_recall", "macro_f1", "weighted_f1"]
RATES = ["precision", "recall", "specificity", "npv", "f1"]
BINARY = [*MANY, *RATES, "youden_j", "lr_positive", "lr_negative", "diagnostic_odds_ratio"]
TAGS = ["subset_accuracy", "hamming_loss", "micro_precision", "micro_recall", "micro_f1", "samples_f1", *MANY[3:]]
SCORES = ["roc_auc", "average_precision", "log_loss", "brier", "ks", "calibration_error"]
SLOW = {"ks", "calibration_error"}  # they resample, and get a quarter of the runs
COSTS = {"fp": 1, "fn": 5}


class Setting(NamedTuple):
    kind: str  # "one model", "paired", "unpaired", or the goal that a threshold is chosen for
    population: Classes | Scores | ClassScores | Tags
    sampling: Sampling

    def __str__(self):
        return ", ".join(filter(None, map(str, (self.population, self.sampling))))

    @property
    def family(self):
        data = {Classes: "labels", Scores: "scores", ClassScores: "class scores", Tags: "tags"}[type(self.population)]
        kind = f"{data}, {self.kind}" if self.kind in ("one model", "paired", "unpaired") else "a chosen threshold"
        return kind, self.sampling.design


def metrics_of(population, kind):
    if isinstance(population, Classes):
        if kind == "one model":
            return BINARY if population.size == 2 else MANY
        return ["accuracy", "mcc", "macro_f1", *(["recall", "precision", "f1"] if population.size == 2 else [])]
    if isinstance(population, ClassScores):
        return [*SCORES[:4], "top_k_accuracy(k=1)"]
    return TAGS if isinstance(population, Tags) else SCORES if kind == "one model" else SCORES[:4]


def counted(population, actual, answers, keywords):
    count = {Classes: confmat.count, Tags: confmat.count_multilabel}.get(type(population), confmat.sweep)
    return count(actual, answers, **keywords)


def true_values(setting, rng):
    kind, population, _ = setting
    if isinstance(population, Classes):
        models = [population.truth(), population.truth(second=True)]
    else:
        actual, answers, keywords = population.draw(rng, EVERYONE)
        models = [counted(population, actual, each, keywords) for each in answers]
    truth = {name: models[0].metric(name) for name in metrics_of(population, kind)}
    if kind != "one model":
        return {name: models[1].metric(name) - value for name, value in truth.items()}
    if "calibration_error" in truth and population.stretch == 1:
        truth["calibration_error"] = 0  # which even two million rows overstate
    return truth


def intervals(setting, rng):
    """A function from a metric's name to its interval, on one sample."""
    kind, population, sampling = setting
    actual, answers, keywords = population.draw(rng, sampling)
    if kind == "paired":
        compare = confmat.compare if isinstance(population, Classes) else confmat.compare_scores
        return compare(actual, *answers, **keywords).difference
    first = counted(population, actual, answers[0], keywords)
    if kind == "one model":
        return first.interval
    actual, answers, keywords = population.draw(rng, sampling)
    return confmat.compare(first, counted(population, actual, answers[1], keywords)).difference


def at_a_chosen_threshold(setting, rng):
    """Each metric's interval, and its value on the population at the threshold that this sample chose."""
    goal, population, sampling = setting
    actual, (scores, _), keywords = population.draw(rng, sampling)
    if actual.all() or not actual.any():
        return
    sweep = confmat.sweep(actual, scores, **keywords)
    point = sweep.choose(cost=COSTS) if goal == "cost" else sweep.choose(goal)
    truth = population.truth_at(point.threshold)
    for name in {"precision", "recall", goal} - {"cost"}:
        yield name, point.interval(name), truth.metric(name)
    if goal == "cost":
        yield goal, point.interval(goal), truth.metric("expected_cost", cost=COSTS) * point.cm.matrix.sum()


def study(job):
    """For each metric, its coverage among the samples where it is defined."""
    setting, seed, runs = job
    warnings.simplefilter("ignore", confmat.ConfmatWarning)
    rng, held, defined = np.random.default_rng(seed), Counter(), Counter()
    is_chosen = setting.family[0] == "a chosen threshold"
    truths = {} if is_chosen else true_values(setting, rng)
    for run in range(runs):
        if is_chosen:
            found = at_a_chosen_threshold(setting, rng)
        else:
            interval = intervals(setting, rng)
            found = [
                (name, interval(name), truth) for name, truth in truths.items() if name not in SLOW or run % 4 == 0
            ]
        for name, estimate, truth in found:
            defined[name] += not np.isnan(estimate.value + truth)
            held[name] += estimate.low <= truth <= estimate.high
    return {name: held[name] / count for name, count in defined.items() if count}


def fixed_settings():
    """The methods and their constants were chosen on these."""
    for n, skew, accuracy in itertools.product((30, 100, 1000), (1, 19), (0.8, 0.98)):
        yield Setting("one model", Classes(2, skew, accuracy), Sampling(n))
    for (size, n, skew), accuracy in itertools.product(
        ((10, 200, 8), (10, 2000, 8), (10, 200, 100), (200, 5000, 8), (200, 5000, 100)), (0.6, 0.8, 0.98)
    ):
        yield Setting("one model", Classes(size, skew, accuracy), Sampling(n))
    for n, prevalence, area in itertools.product((30, 100, 1000), (0.5, 0.05), (0.8, 0.98)):
        yield Setting("one model", Scores(prevalence, area), Sampling(n))
    for n, population in itertools.product((40, 100, 300), (Scores(0.5, 0.98, 3), Scores(0.05, 0.9, 6))):
        yield Setting("one model", population, Sampling(n))
    for sampling in (Sampling(100), Sampling(1000), Sampling(300, cluster=10, correlation=0.4)):
        yield Setting("one model", Tags(6, 0.05), sampling)
    for n, population in itertools.product((30, 300), (Classes(2, 1, 0.8, 0.1), Classes(2, 9, 0.9, 0.05))):
        yield from (Setting(kind, population, Sampling(n)) for kind in ("paired", "unpaired"))
    for size, n in ((10, 200), (200, 5000)):
        yield from (Setting(kind, Classes(size, 100, 0.8, 0.05), Sampling(n)) for kind in ("paired", "unpaired"))
    for (n, prevalence), (area, second, agreement, stretch) in itertools.product(
        ((100, 0.1), (400, 0.05), (30, 0.5)), ((0.8, 0.8, 0.5, 1), (0.9, 0.97, 0.8, 1), (0.95, 0.97, 0.95, 4))
    ):
        yield Setting("paired", Scores(prevalence, area, stretch, second, agreement), Sampling(n))
    for goal, (n, prevalence, area) in itertools.product(
        ("f1", "mcc", "cost"), ((60, 0.3, 0.85), (200, 0.5, 0.51), (300, 0.1, 0.95), (2000, 0.2, 0.8))
    ):
        yield Setting(goal, Scores(prevalence, area), Sampling(n))
    designs = [
        (2, Sampling(100, "lognormal")),
        (2, Sampling(1000, "lognormal")),
        (300, Sampling(800, "negatives", 50)),
        (20, Sampling(200, "negatives", 20)),
        (20, Sampling(500, "unflagged", 20)),
        (3, Sampling(300, "random", 20)),
        (1, Sampling(80, cluster=4, correlation=0.6)),
        (4, Sampling(400, cluster=4, correlation=0.5, uneven=True)),
        (1, Sampling(600, cluster=10, correlation=0.7)),
        (9, Sampling(10_000, cluster=200, correlation=0.3)),
        (3, Sampling(1000, cluster=100, correlation=0.2, uneven=True)),
        (9, Sampling(600, "negatives", 5, cluster=10, correlation=0.4)),
    ]
    for skew, sampling in designs:
        prevalence = round(1 / (1 + skew), 3)
        for population in (Classes(2, skew, 0.85), Classes(2, skew, 0.99), Classes(6, skew, 0.9)):
            yield Setting("one model", population, sampling)
        yield Setting("one model", Scores(prevalence, 0.92), sampling)
        yield from (Setting(kind, Classes(2, skew, 0.94, 0.03), sampling) for kind in ("paired", "unpaired"))
        yield Setting("paired", Scores(prevalence, 0.85, 1, 0.92), sampling)
        yield Setting("f1", Scores(prevalence, 0.92), sampling)


def drawn_settings(seed, each=4):
    """Settings at random, so many for each kind of result under each design."""
    rng = np.random.default_rng(seed)

    for design, _ in itertools.product(("independent rows", "weights", "clusters"), range(each)):
        for kind in ("one model", "one model", "paired", "unpaired"):
            size, error = 2 if rng.random() < 0.5 else int(roughly(rng, 3, 80)), roughly(rng, 0.01, 0.4, 1)
            gain = round(error * rng.uniform(0, 0.6), 3)
            population = Classes(size, roughly(rng, 1, 30), round(1 - error, 2), gain, roughly(rng, 0.3, 0.95, 1))
            yield Setting(kind, population, random_sampling(rng, design, max(30, 10 * size)))
        for kind in ("one model", "paired", str(rng.choice(["f1", "mcc", "youden_j", "cost"]))):
            prevalence, shortfall = roughly(rng, 0.03, 0.5, 1), roughly(rng, 0.01, 0.4, 1)
            second = round(1 - shortfall * rng.uniform(0.3, 1), 3) if kind == "paired" else None
            stretch = float(rng.choice([1, 1, 2, 4])) if kind in ("one model", "paired") else 1
            population = Scores(prevalence, round(1 - shortfall, 2), stretch, second, roughly(rng, 0.3, 0.95, 1))
            yield Setting(kind, population, random_sampling(rng, design, round(10 / prevalence)))
    for design, _ in itertools.product(("independent rows", "weights", "clusters"), range(each)):
        size, distance = int(roughly(rng, 3, 9)), roughly(rng, 1, 3.5)
        distances = distance, round(distance * rng.uniform(1, 1.2), 2)
        population = ClassScores(size, roughly(rng, 1, 10), distances, roughly(rng, 0.3, 0.95, 1))
        yield Setting("paired", population, random_sampling(rng, design, 20 * size))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--only", default="", help="only the settings whose family or name holds this text")
    parser.add_argument("--drawn", type=int, help="the seed of settings drawn at random, in place of the fixed ones")
    parser.add_argument("--each", action="store_true", help="print each setting's lowest metrics too")
    options = parser.parse_args()
    settings = fixed_settings() if options.drawn is None else drawn_settings(options.drawn)
    jobs = [
        (setting, seed, options.runs)
        for seed, setting in enumerate(settings)
        if options.only in f"{', '.join(setting.family)}: {setting}"
    ]
    families = defaultdict(list)
    with ProcessPoolExecutor(2) as pool:
        for (setting, _, _), coverage in zip(jobs, pool.map(study, jobs)):
            families[setting.family].append([(share, name, setting) for name, share in coverage.items()])
            if options.each:
                lowest = (f"{name} {100 * coverage[name]:.1f}" for name in sorted(coverage, key=coverage.get)[:4])
                print(f"{setting.kind}, n = {setting.sampling.n}, {setting}: {', '.join(lowest)}", flush=True)
    print("| Result | Design | Settings | Median | Lowest | Where |\n|---|---|--:|--:|--:|---|")
    for (kind, design), studies in sorted(families.items()):
        found = [each for study in studies for each in study]
        share, name, setting = min(found, key=lambda each: each[0])
        figures = f"{len(studies)} | {100 * np.median([each[0] for each in found]):.1f} | {100 * share:.1f}"
        print(f"| {kind.capitalize()} | {design} | {figures} | `{name}`: {setting.sampling.n:,} rows, {setting} |")


if __name__ == "__main__":
    main()
