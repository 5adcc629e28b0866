"""Populations whose truth is known, and the ways that a sample may be drawn from them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

import confmat

POPULATION = 2_000_000


@dataclass(frozen=True)
class Sampling:
    """`n` rows are expected. A row's chance of being kept may depend on it, and its weight is then the inverse."""

    n: int
    weights: str = ""  # "negatives", "unflagged" or "random" rows are thinned; "lognormal" weights mean nothing
    heavy: float = 1
    cluster: int = 0  # rows in each, on average
    correlation: float = 0  # of the noise within a cluster
    uneven: bool = False  # the clusters' sizes

    def __str__(self):
        parts = []
        if self.weights:
            parts.append("lognormal weights" if self.weights == "lognormal" else f"1 in {self.heavy:g} {self.weights}")
        if self.cluster:
            sizes = "about " if self.uneven else ""
            parts.append(
                f"{self.n // self.cluster} clusters of {sizes}{self.cluster}, correlation {self.correlation:g}"
            )
        return ", ".join(parts)

    @property
    def design(self):
        return "clusters" if self.cluster else "weights" if self.weights else "independent rows"

    def clusters(self, rng, rows):
        if not self.cluster:
            return None
        count = round(rows / self.cluster)
        sizes = np.full(count, self.cluster)
        if self.uneven:
            sizes = np.ceil(rng.gamma(2, (self.cluster - 0.5) / 2, count)).astype(int)
        return np.arange(count).repeat(sizes)

    def noise(self, rng, rows, clusters):
        """Standard normal, whatever the clusters, so that they leave the truth as it is."""
        own = rng.normal(size=rows)
        if clusters is None:
            return own
        shared = rng.normal(size=clusters[-1] + 1)[clusters]
        return self.correlation**0.5 * shared + (1 - self.correlation) ** 0.5 * own

    def rows_to_draw(self, negatives, unflagged):
        thinned = {"negatives": negatives, "unflagged": unflagged, "random": 0.5}.get(self.weights, 0)
        return round(self.n / (1 - thinned + thinned / self.heavy))

    def kept(self, rng, actual, predicted, clusters):
        """The rows that stay, and the keywords that describe them."""
        rows = len(actual)
        keep, weight = np.ones(rows, bool), None
        if self.weights == "lognormal":
            weight = rng.lognormal(0, 0.75, rows)
        elif self.weights:
            thinned = {"negatives": actual == 0, "unflagged": predicted == 0, "random": rng.random(rows) < 0.5}
            weight = np.where(thinned[self.weights], self.heavy, 1.0)
            keep = rng.random(rows) < 1 / weight
        given = {"weight": weight, "cluster": clusters}
        return keep, {name: values[keep] for name, values in given.items() if values is not None}


EVERYONE = Sampling(POPULATION)


def roughly(rng, low, high, digits=2):
    """A round number, drawn evenly on a log scale."""
    return float(f"{np.exp(rng.uniform(np.log(low), np.log(high))):.{digits}g}")


def alike(noises, agreement):
    """The first, and each of the others with this correlation to it."""
    return [noises[0], *(agreement * noises[0] + (1 - agreement**2) ** 0.5 * own for own in noises[1:])]


def random_sampling(rng, design, fewest):
    n = int(roughly(rng, fewest, 40 * fewest))
    if design == "weights":
        weights = str(rng.choice(["negatives", "unflagged", "random", "lognormal"]))
        return Sampling(max(n, 100), weights, 1 if weights == "lognormal" else roughly(rng, 3, 60, 1))
    if design == "clusters":
        size, count = int(roughly(rng, 2, 100, 1)), int(roughly(rng, 12, 120))
        return Sampling(size * count, "", 1, size, roughly(rng, 0.1, 0.8, 1), bool(rng.integers(2)))
    return Sampling(n)


@dataclass(frozen=True)
class Classes:
    """Errors go mostly to a class's neighbours, and some classes are harder than others. Class 0 is the commonest."""

    size: int
    skew: float
    accuracy: float
    gain: float = 0  # of a second model, in accuracy
    agreement: float = 0.7  # the correlation of the two models' noise

    def __str__(self):
        kind = f"prevalence {self.shares[1]:.2g}" if self.size == 2 else f"{self.size} classes, skew {self.skew:g}:1"
        return f"{kind}, accuracy {self.accuracy:g}"

    @property
    def shares(self):
        shares = np.geomspace(self.skew, 1, self.size)
        return shares / shares.sum()

    def chances(self, accuracy):
        """Of each prediction, for each actual class."""
        errors = (1 - accuracy) * (np.linspace(0.5, 1.5, self.size) if self.size > 2 else np.ones(2))
        distance = np.abs(np.subtract.outer(np.arange(self.size), np.arange(self.size)))
        spread = np.divide(1.0, distance, out=np.zeros(distance.shape), where=distance > 0) ** 2
        return np.diag(1 - errors) + errors[:, None] * spread / spread.sum(1, keepdims=True)

    def truth(self, second=False):
        cells = self.chances(self.accuracy + second * self.gain) * self.shares[:, None]
        return confmat.from_matrix(np.round(cells * 1e15), labels=range(self.size), positive=self.positive)

    @property
    def positive(self):
        return 1 if self.size == 2 else None

    def draw(self, rng, sampling, gains=None):
        """The actuals, each model's predictions, and the keywords to count them with.

        `gains` has one for each model after the first, where there are more than two.
        """
        gains = [0, *(gains or [self.gain])]
        rows = sampling.rows_to_draw(self.shares[0], self.shares @ self.chances(self.accuracy)[:, 0])
        clusters = sampling.clusters(rng, rows)
        rows = rows if clusters is None else len(clusters)
        actual = self.shares.cumsum()[:-1].searchsorted(special.ndtr(sampling.noise(rng, rows, clusters)))
        noises = alike([sampling.noise(rng, rows, clusters) for _ in gains], self.agreement)
        answers = [self._answers(rng, actual, *each) for each in zip(noises, gains)]
        keep, keywords = sampling.kept(rng, actual, answers[0], clusters)
        return actual[keep], [each[keep] for each in answers], {**keywords, "labels": range(self.size)}

    def _answers(self, rng, actual, noise, gain):
        chances = self.chances(self.accuracy + gain)
        right = np.diag(chances)
        wrong = ((chances - np.diag(right)) / (1 - right)[:, None]).ravel().cumsum()
        mistaken = wrong.searchsorted(actual + rng.uniform(1e-9, 1 - 1e-9, len(actual))) % self.size
        return np.where(special.ndtr(noise) < right[actual], actual, mistaken)


@dataclass(frozen=True)
class Scores:
    """Probabilities from two normal distributions, which are calibrated unless their log odds are stretched."""

    prevalence: float
    area: float
    stretch: float = 1
    second_area: float | None = None
    agreement: float = 0.7

    def __str__(self):
        areas = f"{self.area:g}" if self.second_area is None else f"{self.area:g} and {self.second_area:g}"
        stretched = "" if self.stretch == 1 else f", log odds × {self.stretch:g}"
        return f"prevalence {self.prevalence:g}, AUC {areas}{stretched}"

    @property
    def distance(self):
        return special.ndtri(self.area) * 2**0.5

    def draw(self, rng, sampling, areas=None):
        areas = areas or [self.second_area or self.area]
        flag = self.distance / 2
        flagged = self.prevalence * special.ndtr(flag) + (1 - self.prevalence) * special.ndtr(-flag)
        rows = sampling.rows_to_draw(1 - self.prevalence, 1 - flagged)
        clusters = sampling.clusters(rng, rows)
        rows = rows if clusters is None else len(clusters)
        actual = special.ndtr(sampling.noise(rng, rows, clusters)) < self.prevalence
        noises = alike([sampling.noise(rng, rows, clusters) for _ in range(1 + len(areas))], self.agreement)
        models = [self, *(replace(self, area=area, stretch=1) for area in areas)]
        scores = [model._probabilities(actual, noise) for model, noise in zip(models, noises)]
        keep, keywords = sampling.kept(rng, actual, noises[0] + self.distance * actual > flag, clusters)
        return actual[keep], [each[keep] for each in scores], {**keywords, "labels": [False, True]}

    def _probabilities(self, actual, noise):
        odds = self.distance * (noise + self.distance * (actual - 0.5)) + special.logit(self.prevalence)
        return special.expit(self.stretch * odds)

    def truth_at(self, threshold):
        """The population's matrix, for the first model."""
        odds = special.logit(min(threshold, 1)) / self.stretch - special.logit(self.prevalence)
        recall, fpr = special.ndtr(np.array([0.5, -0.5]) * self.distance - odds / self.distance)
        cells = np.array([[1 - fpr, fpr], [1 - recall, recall]]) * [[1 - self.prevalence], [self.prevalence]]
        return confmat.from_matrix(np.round(cells * 1e15), labels=[0, 1], positive=1)


@dataclass(frozen=True)
class ClassScores:
    """Two models' calibrated probabilities for each class. The actual class's evidence is higher by a distance."""

    size: int
    skew: float
    distances: tuple[float, float]
    agreement: float = 0.7

    def __str__(self):
        return f"{self.size} classes, skew {self.skew:g}:1, distances {self.distances[0]:g} and {self.distances[1]:g}"

    def draw(self, rng, sampling):
        shares = Classes(self.size, self.skew, 1).shares
        rows = sampling.rows_to_draw(shares[0], shares[0])
        clusters = sampling.clusters(rng, rows)
        rows = rows if clusters is None else len(clusters)
        actual = shares.cumsum()[:-1].searchsorted(special.ndtr(sampling.noise(rng, rows, clusters)))
        noises = [np.column_stack([sampling.noise(rng, rows, clusters) for _ in shares]) for _ in self.distances]
        scores = [
            special.softmax(distance * (noise + distance * np.eye(self.size)[actual]) + np.log(shares), axis=1)
            for noise, distance in zip(alike(noises, self.agreement), self.distances)
        ]
        keep, keywords = sampling.kept(rng, actual, scores[0].argmax(1), clusters)
        return actual[keep], [each[keep] for each in scores], {**keywords, "labels": range(self.size)}


@dataclass(frozen=True)
class Tags:
    size: int
    rarest: float

    def __str__(self):
        return f"{self.size} tags, the rarest in {self.rarest:.0%} of rows"

    def draw(self, rng, sampling):
        clusters = sampling.clusters(rng, sampling.n)
        rows = sampling.n if clusters is None else len(clusters)
        actual = rng.random((rows, self.size)) < np.geomspace(self.rarest, 0.4, self.size)
        luck = special.ndtr([sampling.noise(rng, rows, clusters) for _ in range(self.size)]).T
        predicted = actual ^ (luck < np.where(actual, 0.2, 0.04))
        keep, keywords = sampling.kept(rng, actual[:, 0], predicted[:, 0], clusters)
        return actual[keep], [predicted[keep]], keywords
