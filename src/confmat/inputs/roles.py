"""What each given column is for.

A model's answers go by "predicted", "baseline", "candidate" or its `model_title`, and its scores by `scores_of` that.
"""

from confmat.tables.counts import ACTUAL, PREDICTED, Field

WEIGHT_ROLES = ("weight", "frequency", "amount")
KEY_ROLES = ("by", "cluster")
_NOT_MODELS = frozenset({"actual", "other_actual", "model", "id", "where", "shown", *WEIGHT_ROLES, *KEY_ROLES})


def scores_of(model: str) -> str:
    return f"{model} score"


def is_of_model(role: str) -> bool:
    return role not in _NOT_MODELS


def holds_scores(role: str) -> bool:
    return role == "score" or role.endswith(" score")


def holds_answers(role: str) -> bool:
    return is_of_model(role) and not holds_scores(role)


def holds_labels(role: str) -> bool:
    return role == "actual" or holds_answers(role)


def holds_numbers(role: str) -> bool:
    return role in WEIGHT_ROLES or holds_scores(role)


def keyword_of(role: str) -> str:
    """The argument that names the role's column."""
    if role.startswith("model "):  # one of a leaderboard's
        return "score" if holds_scores(role) else "predicted"
    return role.removeprefix("other_").removesuffix(" score")


def model_of(role: str) -> str:
    return PREDICTED.name if role == "score" else role.removesuffix(" score")


def kind_of(role: str) -> str:
    """The same for every model's column."""
    if holds_scores(role):
        return "score"
    return "predicted" if is_of_model(role) else role


def owner_of(role: str) -> str:
    """The model, where there are several and the column is one's own."""
    return "" if kind_of(role) == role else model_of(role)


def field_of(role: str) -> Field:
    """For a role that holds labels."""
    return ACTUAL if role == "actual" else Field("model", role)
