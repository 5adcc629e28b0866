"""Opening a saved result."""

from typing import TypeVar, overload

from confmat.errors import ConfmatError, shown
from confmat.results.common.result import Result
from confmat.results.kinds import SavedResult, loaded
from confmat.typing import PathLike

Kind = TypeVar("Kind", bound=Result)


@overload
def load(path: PathLike) -> SavedResult: ...
@overload
def load(path: PathLike, kind: type[Kind]) -> Kind: ...
def load(path: PathLike, kind: type[Result] = Result) -> Result:
    """The result that `save` or `--save` wrote, with this version of confmat or an earlier one.

    Args:
        path: The saved file.
        kind: The class that you expect. It tells a type checker what you get, and any other is an error.

    >>> import confmat, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     confmat.count([0, 1], [0, 1]).save(f"{folder}/run.json")
    ...     load(f"{folder}/run.json", confmat.ConfusionMatrix).accuracy
    1.0
    """
    if not isinstance(kind, type):
        raise ConfmatError(f"kind must be a class, such as confmat.ConfusionMatrix, but is {shown(kind)}.")
    result = loaded([path])
    if not isinstance(result, kind):
        raise ConfmatError(f"{path} holds a {type(result).__name__}, not a {kind.__name__}.")
    return result
