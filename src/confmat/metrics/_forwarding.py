"""Names that the drop-in lacks are scikit-learn's. It is imported only when one of them is asked for."""

import importlib
import importlib.util
import opcode
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from confmat.errors import nearest


def find(module: str, name: str, own: Sequence[str] = ()) -> Any:
    """For the `__getattr__` of one of our modules, which itself has the names `own`."""
    lacking = f"module {module!r} has no attribute {name!r}"
    # Tools probe for private and special names. Of those, only `import *` needs scikit-learn's answer.
    if name.startswith("_") and name != "__all__":
        raise AttributeError(lacking)
    if importlib.util.find_spec("sklearn") is None:
        if name == "__all__":
            return list(own)
        _refuse(
            f"{lacking}. Names that it lacks come from scikit-learn, which is not installed: pip install scikit-learn"
        )
    theirs = importlib.import_module(module.replace("confmat", "sklearn", 1))
    if name != "__all__" and hasattr(theirs, name):
        return getattr(theirs, name)
    public = getattr(theirs, "__all__", [each for each in vars(theirs) if not each.startswith("_")])
    names = sorted({*own, *public})
    if name != "__all__":
        _refuse(f"{lacking}, nor has {theirs.__name__}. {nearest(name, names)}")
    return names


def _refuse(message: str) -> NoReturn:
    """`hasattr` needs an AttributeError, but `from ... import` would put words of its own in place of one."""
    asker = sys._getframe(2).f_back  # past `find` and `__getattr__`
    if asker and opcode.opname[asker.f_code.co_code[asker.f_lasti]] == "IMPORT_FROM":
        raise ImportError(message)
    raise AttributeError(message)
