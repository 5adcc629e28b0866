"""How often a chosen threshold breaks its constraint on the population, and how often the gate fires by chance.

Run: python benchmarks/promises.py [--runs 2000]
"""

import argparse
import itertools
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy import special

import confmat

# Scores are normal: mean 0 for negatives, and this for positives. In the last, some negatives score as positives do,
# so that precision levels off near its target and luck has many thresholds to work with.
POPULATIONS = {"AUC 0.98": (3.0, 0.0), "AUC 0.92": (2.0, 0.0), "levels off": (3.0, 0.115)}
GOALS = {"precision>=0.9": "recall", "recall>=0.9": "precision", "flagged<=0.1": "recall"}


def population_rates(threshold, prevalence, distance, impostors):
    recall = special.ndtr(distance - threshold)
    share = impostors * prevalence / (1 - prevalence)
    flagged = prevalence * recall + (1 - prevalence) * (share * recall + (1 - share) * special.ndtr(-threshold))
    return {"recall": recall, "precision": prevalence * recall / flagged, "flagged": flagged}


def meets(rates, constraint):
    name, number = constraint.replace("<=", ">=").split(">=")
    return rates[name] <= float(number) if "<=" in constraint else rates[name] >= float(number)


def thresholds(job):
    constraint, population, rows, prevalence, runs = job
    (distance, impostors), goal, rng = POPULATIONS[population], GOALS[constraint], np.random.default_rng(rows)
    chosen = {0.95: [], None: []}
    for _ in range(runs):
        actual = rng.random(rows) < prevalence
        high = actual | (rng.random(rows) < impostors * prevalence / (1 - prevalence))
        scores = confmat.sweep(actual, rng.normal(size=rows) + distance * high)
        for confidence, found in chosen.items():
            try:
                found.append(scores.choose(maximize=goal, subject_to=constraint, confidence=confidence).threshold)
            except confmat.ConfmatError:
                continue
    promised, trusting = (
        population_rates(np.array(found), prevalence, distance, impostors) for found in chosen.values()
    )
    every = population_rates(np.linspace(-4, 8, 12001), prevalence, distance, impostors)
    best, reached = every[goal][meets(every, constraint)], promised[goal]
    broken = " | ".join(f"{np.sum(~meets(rates, constraint)) / runs:.1%}" for rates in (promised, trusting))
    gains = " | ".join(
        f"{summary(values):.3f}" if len(values) else "" for summary, values in ((np.mean, reached), (np.max, best))
    )
    return (
        f"| `{constraint}` | {population} | {rows:,} | {prevalence} | {broken} | "
        f"{1 - len(reached) / runs:.0%} | {gains} |"
    )


def at_another_prevalence(job):
    """The sample is half positive, as in a case-control study, and the promise is for a rarer population."""
    population, rows, prevalence, runs = job
    distance, rng, chosen = POPULATIONS[population][0], np.random.default_rng(rows), []
    for _ in range(runs):
        actual = rng.random(rows) < 0.5
        scores = confmat.sweep(actual, rng.normal(size=rows) + distance * actual)
        try:
            chosen.append(scores.choose("recall", subject_to="precision>=0.5", prevalence=prevalence).threshold)
        except confmat.ConfmatError:
            continue
    broken = ~meets(population_rates(np.array(chosen), prevalence, distance, 0), "precision>=0.5")
    return f"| {population} | {rows:,} | {prevalence} | {broken.sum() / runs:.1%} | {1 - len(chosen) / runs:.0%} |"


def gate(job):
    classes, rows, accuracy, runs = job
    rng, alarms, shares = np.random.default_rng(rows), np.zeros(2), np.geomspace(8, 1, classes)
    for _ in range(runs):
        actual = rng.choice(classes, rows, p=shares / shares.sum())
        old, new = (np.where(rng.random(rows) < accuracy, actual, rng.integers(0, classes, rows)) for _ in range(2))
        paired = confmat.compare(actual, old, new)
        alarms += [bool(result.failures()) for result in (paired, confmat.compare(paired.baseline, paired.candidate))]
    return f"| {classes} | {rows:,} | {accuracy} | {alarms[0] / runs:.1%} | {alarms[1] / runs:.1%} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    runs = parser.parse_args().runs
    sizes = list(itertools.product((200, 2000, 20_000), (0.5, 0.05)))
    jobs = [("precision>=0.9", population, *size, runs) for population in POPULATIONS for size in sizes]
    jobs += [(constraint, "AUC 0.98", *size, runs) for constraint in list(GOALS)[1:] for size in sizes[:4]]
    settings = [(2, 100, 0.6), (2, 5000, 0.6), (10, 200, 0.8), (10, 5000, 0.8), (10, 5000, 0.98), (300, 15_000, 0.8)]
    with ProcessPoolExecutor(2) as pool:
        print(
            "| Constraint | Scores | n | Prevalence | Broken | Broken with `None` | Refused | Goal reached "
            "| Best possible |"
        )
        print("|---|---|--:|--:|--:|--:|--:|--:|--:|", *pool.map(thresholds, jobs), sep="\n", flush=True)
        rarer = itertools.product(("AUC 0.98", "AUC 0.92"), (400, 4000, 40_000), (0.003, 0.1), [runs])
        print("\n| Scores | n | `prevalence=` | Broken | Refused |")
        print("|---|--:|--:|--:|--:|", *pool.map(at_another_prevalence, rarer), sep="\n", flush=True)
        print("\n| Classes | n | Share right, before lucky guesses | Paired alarms | Unpaired alarms |")
        print("|--:|--:|--:|--:|--:|", *pool.map(gate, [(*setting, runs) for setting in settings]), sep="\n")


if __name__ == "__main__":
    main()
