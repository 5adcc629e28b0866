"""Timing two ways of doing one job, side by side."""

import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np


@dataclass
class Race:
    """`peers` maps each name to its way of doing the job and the ratio that confmat should reach."""

    title: str
    ours: Callable
    peers: dict[str, tuple[Callable, float]]
    limit: tuple[str, Callable] | None = None
    tolerance: float = 1e-6
    remark: Callable = field(default=str)


def best_times(functions, seconds=1.5):
    """Each function's answer and best time. They take turns, so that a slow spell hits them alike."""
    answers, best, spent = [None] * len(functions), [np.inf] * len(functions), [0.0] * len(functions)
    for turn in range(300):
        for place, function in enumerate(functions):
            if spent[place] < seconds or (turn < 3 and spent[place] < 4 * seconds):
                start = time.perf_counter()
                answers[place] = function()
                took = time.perf_counter() - start
                best[place], spent[place] = min(best[place], took), spent[place] + took
    return answers, best


def agree(ours, theirs, tolerance):
    if isinstance(theirs, dict):
        return list(ours) == list(theirs) and agree(list(ours.values()), list(theirs.values()), tolerance)
    if isinstance(theirs, tuple | list):
        return len(ours) == len(theirs) and all(agree(*pair, tolerance) for pair in zip(ours, theirs))
    if theirs is None or isinstance(theirs, str):
        return ours == theirs
    return np.shape(ours) == np.shape(theirs) and np.allclose(ours, theirs, rtol=tolerance, atol=1e-12, equal_nan=True)


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1e3 * seconds:.3g} ms"


def run(race, seconds):
    """The race's row of the table."""
    functions = [race.ours, *(function for function, _ in race.peers.values())]
    (answer, *answers), (ours, *times) = best_times(functions + ([race.limit[1]] if race.limit else []), seconds)
    cells = []
    for (name, (_, target)), theirs, took in zip(race.peers.items(), answers, times):
        if not agree(answer, theirs, race.tolerance):
            raise SystemExit(f"{race.title}: {name} gives {theirs}, but confmat gives {answer}")
        cells.append(f"{name} **{took / ours:.1f}x** ({'' if took / ours >= target else 'misses '}{target:g}x)")
    limit = f"{ours / times[-1]:.1f}x {race.limit[0]}" if race.limit else ""
    return f"| {race.title} | {duration(ours)}{race.remark()} | {'; '.join(cells)} | {limit} |"


class Process:
    """A command that can be timed, which remembers its peak memory."""

    def __init__(self, *command, parse=float):
        self.command, self.parse, self.megabytes = list(map(str, command)), parse, 0

    def __call__(self):
        # A child starts with its parent's peak, so a small shell stands between them.
        command = ["sh", "-c", '"$@" & echo $! >&2; wait', "sh", *self.command]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as shell:
            status = f"/proc/{int(shell.stderr.readline())}/status"
            while os.path.exists(status) and shell.poll() is None:
                self._note_peak(status)
                time.sleep(0.005)
            return self.parse(shell.stdout.read())

    def _note_peak(self, status):
        try:
            with open(status) as lines:
                peaks = [int(line.split()[1]) // 1024 for line in lines if line.startswith("VmHWM")]
        except OSError:  # it has just ended
            return
        self.megabytes = max([self.megabytes, *peaks])

    def peak(self):
        return f", {self.megabytes} MB"


def predictions(rows, classes, seed=0):
    """Right 80% of the time, and otherwise a class at random, which fills the most cells."""
    rng = np.random.default_rng(seed)
    actual = rng.integers(0, classes, rows)
    return actual, np.where(rng.random(rows) < 0.8, actual, rng.integers(0, classes, rows))


def many_models(count, classes=10):
    """A million actuals, and the answers of models that are nearly equally good. With no classes, they are scores."""
    rng, rows = np.random.default_rng(0), 10**6
    actual, skills = rng.integers(0, classes or 2, rows), np.linspace(0.8, 0.81, count)
    if not classes:
        return actual, {f"{skill:.5f}": rng.normal(2 * skill * actual) for skill in skills}
    guesses = (np.where(rng.random(rows) < skill, actual, rng.integers(0, classes, rows)) for skill in skills)
    return actual, {f"{skill:.5f}": answers for skill, answers in zip(skills, guesses)}


def named(codes, classes):
    return np.array([f"class_{place:04d}" for place in range(classes)], object)[codes]


def probabilities(rows):
    rng = np.random.default_rng(0)
    scores = rng.random(rows)
    return (rng.random(rows) < scores).astype(int), scores
