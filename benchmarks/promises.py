"""How often a chosen threshold breaks its constraint on the population, and how often a verdict is wrong by chance.

Run: python benchmarks/promises.py [--runs 2000] [--drawn SEED] [--only TEXT] [--thresholds]
"""

import argparse
import itertools
import warnings
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
from populations import Classes, Sampling, Scores, random_sampling, roughly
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


def broken_promise(rng, population, sampling, constraint):
    actual, (scores, _), keywords = population.draw(rng, sampling)
    name = constraint.replace("<=", ">=").partition(">=")[0]
    try:
        point = confmat.sweep(actual, scores, **keywords).choose(
            "precision" if name == "recall" else "recall", subject_to=constraint
        )
    except confmat.ConfmatError:
        return False
    return not meets({name: population.truth_at(point.threshold).metric(name)}, constraint)


def paired_alarm(rng, population, sampling):
    actual, answers, keywords = population.draw(rng, sampling)
    compare = confmat.compare if isinstance(population, Classes) else confmat.compare_scores
    return compare(actual, *answers, **keywords).verdict() in ("worse", "mixed")


def alarm_within_tolerance(rng, population, sampling):
    """The tolerance is just the largest true fall among the things that the gate tests."""
    population = replace(population, gain=-0.03)
    old, new = population.truth(), population.truth(second=True)
    names = ["accuracy", "macro_f1", *(f"recall[{label}]" for label in old.labels)]
    actual, answers, keywords = population.draw(rng, sampling)
    tolerance = max(old.metric(name) - new.metric(name) for name in names)
    return confmat.compare(actual, *answers, **keywords).verdict(tolerance=tolerance) in ("worse", "mixed")


def unpaired_alarm(rng, population, sampling):
    samples = (population.draw(rng, sampling) for _ in range(2))
    old, new = (confmat.count(actual, answers[0], **keywords) for actual, answers, keywords in samples)
    return bool(confmat.compare(old, new).failures())


def groups_differ(rng, population, sampling):
    actual, answers, keywords = population.draw(rng, sampling)
    groups = keywords.get("cluster", np.arange(len(actual))) % 3
    return "Groups differ" in " ".join(
        confmat.count(actual, answers[0], by=groups, **keywords).summary()._summary.findings()
    )


def beats_the_commonest(rng, population, sampling):
    """For a model that is exactly as accurate as the commonest answer."""
    tied = Classes(2, population.skew, population.skew / (1 + population.skew))
    actual, answers, keywords = tied.draw(rng, sampling)
    return "Accuracy beats" in str(confmat.count(actual, answers[0], **keywords).summary("accuracy"))


def fixed_cases():
    """The methods were chosen on these."""
    for size, rows, accuracy in ((2, 100, 0.8), (2, 5000, 0.8), (10, 200, 0.8), (10, 5000, 0.98), (300, 15_000, 0.8)):
        yield from ((check, Classes(size, 8, accuracy), Sampling(rows)) for check in (paired_alarm, unpaired_alarm))
    for prevalence, sampling in (
        (0.3, Sampling(400)),
        (0.003, Sampling(6882, "negatives", 50)),
        (0.05, Sampling(3000, "unflagged", 20)),
        (0.3, Sampling(1000, "lognormal")),
        (0.3, Sampling(400, cluster=4, correlation=0.6)),
        (0.5, Sampling(1000, cluster=10, correlation=0.7, uneven=True)),
        (0.2, Sampling(10_000, cluster=200, correlation=0.3)),
    ):
        yield from cases(Scores(prevalence, 0.92), Classes(4, round(1 / prevalence - 1 + 0.5), 0.85), sampling)


def drawn_cases(seed, each=3):
    rng = np.random.default_rng(seed)
    for design, _ in itertools.product(("independent rows", "weights", "clusters"), range(each)):
        scores = Scores(roughly(rng, 0.05, 0.5, 1), round(1 - roughly(rng, 0.01, 0.2, 1), 2))
        classes = Classes(int(roughly(rng, 2, 30)), roughly(rng, 1.2, 20), round(1 - roughly(rng, 0.02, 0.4, 1), 2))
        yield from cases(scores, classes, random_sampling(rng, design, 200))


def cases(scores, classes, sampling):
    for constraint in ("precision>=0.8", "recall>=0.8", "fpr<=0.05"):
        yield broken_promise, scores, sampling, constraint
    yield paired_alarm, scores, sampling
    yield from ((check, classes, sampling) for check in (paired_alarm, unpaired_alarm, beats_the_commonest))
    yield groups_differ, classes, sampling
    yield groups_differ, Classes(2, classes.skew, classes.accuracy), sampling
    yield alarm_within_tolerance, Classes(2, 1, classes.accuracy), sampling


def share_wrong(job):
    (check, *setting), seed, runs = job
    warnings.simplefilter("ignore", confmat.ConfmatWarning)
    rng = np.random.default_rng(seed)
    return sum(check(rng, *setting) for _ in range(runs)) / runs


def print_verdicts(pool, cases, runs):
    found, jobs = defaultdict(list), [(case, seed, runs) for seed, case in enumerate(cases)]
    for ((check, population, sampling, *constraint), _, _), share in zip(jobs, pool.map(share_wrong, jobs)):
        where = ", ".join(filter(None, map(str, (*constraint, f"{sampling.n:,} rows", population, sampling))))
        found[check.__name__.replace("_", " "), sampling.design].append((share, where))
    print("| Error | Design | Settings | Highest | Where |\n|---|---|--:|--:|---|")
    for (error, design), shares in sorted(found.items()):
        print(f"| {error.capitalize()} | {design} | {len(shares)} | {max(shares)[0]:.1%} | {max(shares)[1]} |")


def print_thresholds(pool, runs):
    sizes = list(itertools.product((200, 2000, 20_000), (0.5, 0.05)))
    jobs = [("precision>=0.9", population, *size, runs) for population in POPULATIONS for size in sizes]
    jobs += [(constraint, "AUC 0.98", *size, runs) for constraint in list(GOALS)[1:] for size in sizes[:4]]
    print("| Constraint | Scores | n | Prevalence | Broken | With `None` | Refused | Goal reached | Best possible |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|", *pool.map(thresholds, jobs), sep="\n", flush=True)
    rarer = itertools.product(("AUC 0.98", "AUC 0.92"), (400, 4000, 40_000), (0.003, 0.1), [runs])
    print("\n| Scores | n | `prevalence=` | Broken | Refused |")
    print("|---|--:|--:|--:|--:|", *pool.map(at_another_prevalence, rarer), sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--drawn", type=int, help="the seed of settings drawn at random, in place of the fixed ones")
    parser.add_argument("--thresholds", action="store_true", help="what a promise costs, for independent rows")
    parser.add_argument("--only", default="", help="only the errors whose name holds this text, such as alarm")
    options = parser.parse_args()
    with ProcessPoolExecutor(2) as pool:
        if options.thresholds:
            print_thresholds(pool, options.runs)
        else:
            chosen = fixed_cases() if options.drawn is None else drawn_cases(options.drawn)
            print_verdicts(pool, [case for case in chosen if options.only in case[0].__name__], options.runs)


if __name__ == "__main__":
    main()
