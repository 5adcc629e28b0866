"""Users' own metrics."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar, overload

from confmat.errors import ConfmatError, one_of
from confmat.formulas import registry

Formula = TypeVar("Formula", bound=Callable[..., object])


@overload
def define_metric(
    function: Formula,
    *,
    better: Literal["higher", "lower"] | None = ...,
    range: tuple[float, float] = ...,
    name: str | None = ...,
    aliases: Sequence[str] = ...,
    undefined: str = ...,
    scope: Literal["class", "table"] = ...,
) -> Formula: ...
@overload
def define_metric(
    function: None = None,
    *,
    better: Literal["higher", "lower"] | None = ...,
    range: tuple[float, float] = ...,
    name: str | None = ...,
    aliases: Sequence[str] = ...,
    undefined: str = ...,
    scope: Literal["class", "table"] = ...,
) -> Callable[[Formula], Formula]: ...
def define_metric(
    function: Formula | None = None,
    *,
    better: Literal["higher", "lower"] | None = "higher",
    range: tuple[float, float] = (float("-inf"), float("inf")),
    name: str | None = None,
    aliases: Sequence[str] = (),
    undefined: str = "its formula gives 0/0",
    scope: Literal["class", "table"] = "class",
) -> Formula | Callable[[Formula], Formula]:
    """Register a formula over a `Tally`. It gets averages, intervals, sweeps and comparisons, as ours do.

    The formula is given arrays, so it must use NumPy's functions and no `if`.

    Args:
        better: Which way is better, or None if neither is.
        range: The lowest and the highest value that it can take.
        name: Its name, if not that of the function.
        aliases: Other names for it.
        undefined: When it is undefined, for the notes.
        scope: "class" gives a number for each class. "table" gives one for all, and adds across them with `t.total`.

    >>> import confmat
    >>> @define_metric(better="higher", range=(0, 1))
    ... def threat_score(t):
    ...     return t.tp / (t.tp + t.fp + t.fn)
    >>> confmat.from_counts(tp=6, fn=1, fp=1, tn=9).metric("threat_score")
    0.75
    """

    def register(formula: Formula) -> Formula:
        if not (name or formula.__name__).isidentifier():
            raise ConfmatError("A metric's name must be one word. Pass it as name=.")
        return registry.metric(
            better=better,
            range=range,
            name=name,
            aliases=aliases,
            undefined=undefined,
            scope=scope,
            family="user",
            additive=one_of("scope", scope, ("class", "table")) == "class",
        )(formula)

    return register(function) if function else register
