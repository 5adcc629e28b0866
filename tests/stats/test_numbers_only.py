"""The statistics hold no sentences and no format strings."""

import ast
from pathlib import Path

from confmat import stats


def test_no_text_is_made():
    for path in Path(stats.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [node.value for node in set(nodes) - docstrings if isinstance(getattr(node, "value", None), str)]
        assert not any(isinstance(node, ast.JoinedStr) for node in nodes), path
        assert all(len(text.split()) <= 4 and not text.endswith(".") for text in texts), path  # names of methods
