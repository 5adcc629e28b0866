"""How often a leaderboard's leaders hold the truly best model, and how often they hold a clearly poor one.

Run: python benchmarks/leaders.py [--runs 1000] [--drawn SEED]
"""

import argparse
import itertools
import warnings
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np
from populations import Classes, Sampling, Scores, random_sampling, roughly

import confmat

OF_LABELS = ["accuracy", "macro_f1", "mcc", "accuracy", "kappa(weights=quadratic)"]
OF_SCORES = ["roc_auc", "average_precision", "log_loss"]
POOR = 5  # a clearly poor model is behind by so many standard errors of its difference


class Setting(NamedTuple):
    models: int
    metric: str
    population: Classes | Scores
    sampling: Sampling

    def __str__(self):
        return ", ".join(filter(None, map(str, (self.metric, f"{self.sampling.n:,} rows", *self[2:]))))


def drawn_settings(seed):
    rng = np.random.default_rng(seed)
    for models, design in itertools.product((2, 3, 5, 10, 30), ("independent rows", "weights", "clusters")):
        agreement = roughly(rng, 0.3, 0.95, 1)
        size = 2 if rng.random() < 0.4 else int(roughly(rng, 3, 20))
        classes = Classes(size, roughly(rng, 1, 10), round(1 - roughly(rng, 0.03, 0.3, 1), 2), agreement=agreement)
        yield Setting(models, str(rng.choice(OF_LABELS)), classes, random_sampling(rng, design, 100))
        scores = Scores(roughly(rng, 0.08, 0.5, 1), round(1 - roughly(rng, 0.02, 0.2, 1), 2), agreement=agreement)
        yield Setting(models, str(rng.choice(OF_SCORES)), scores, random_sampling(rng, design, 100))


def board(rng, setting, last_behind=0.0):
    """All the models are equally good, but for the last, which is behind by so much in accuracy or in ROC AUC."""
    models, metric, population, sampling = setting
    behind = [0.0] * (models - 2) + [last_behind]
    skills = [-each if isinstance(population, Classes) else population.area - each for each in behind]
    actual, answers, keywords = population.draw(rng, sampling, skills)
    return confmat.rank(actual, dict(enumerate(answers)), metric=metric, **keywords)


def clearly_behind(rng, setting):
    """None if no model that is better than guessing is `POOR` standard errors behind."""
    pair = setting._replace(models=2)
    room = (
        setting.population.accuracy - 0.4 if isinstance(setting.population, Classes) else setting.population.area - 0.5
    )
    for behind in np.geomspace(0.005, room, 24)[:-1]:
        boards = [board(rng, pair, behind) for _ in range(60)]
        gaps = [each["1"].metric(setting.metric) - each["0"].metric(setting.metric) for each in boards]
        if abs(np.nanmean(gaps)) >= POOR * np.nanstd(gaps):
            return behind
    return None


def study(job):
    """Equal models are the hardest case. Any of them may be the best by a hair, so each is tried as that one."""
    setting, seed, runs = job
    warnings.simplefilter("ignore", confmat.ConfmatWarning)
    rng, kept, named = np.random.default_rng(seed), np.zeros(2), 0
    for _ in range(runs):
        found = board(rng, setting)
        others = [model for model in found.leaders if model != "0"]
        kept += "0" in found.leaders, len(others) / (setting.models - 1)
        named += bool(found.better_classes)
    poor = np.nan
    if behind := clearly_behind(rng, setting):
        poor = np.mean([str(setting.models - 1) in board(rng, setting, behind).leaders for _ in range(runs // 5)])
    return kept.min() / runs, poor, named / runs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--drawn", type=int, default=2027, help="the seed of the settings")
    options = parser.parse_args()
    jobs = [(setting, seed, options.runs) for seed, setting in enumerate(drawn_settings(options.drawn))]
    found = defaultdict(list)
    with ProcessPoolExecutor(2) as pool:
        for (setting, _, _), (best, poor, named) in zip(jobs, pool.map(study, jobs)):
            print(
                f"{setting.models} models, {setting}: best {best:.1%}, poor {poor:.1%}, class {named:.1%}", flush=True
            )
            found[setting.sampling.design].append((best, poor, named))
    print("\n| Rows | The best leads, lowest | A poor one leads, median | Highest | A class is named, highest |")
    print("|---|--:|--:|--:|--:|")
    for design, shares in found.items():
        best, poor, named = np.transpose(shares)
        cells = [f"{share:.1%}" for share in (best.min(), np.nanmedian(poor), np.nanmax(poor), named.max())]
        print(f"| {design.capitalize()} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
