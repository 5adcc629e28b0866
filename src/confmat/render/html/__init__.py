"""HTML: the report, and the compact view for notebooks. Jinja escapes all that comes from the user."""

import functools
from collections.abc import Iterable, Sequence

import jinja2

from confmat.render.blocks import Compact
from confmat.render.flattening import flattened
from confmat.render.html.page import Part, page_content
from confmat.render.room import SCREEN, Room


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False, "ensure_ascii": False}
    return templates


def notebook_html(blocks: Iterable[Compact], room: Room = SCREEN) -> str:
    return _templates().get_template("notebook.html").render(blocks=flattened(blocks, room))


def report_html(title: str, confidence: float, whole: Part, by: str, groups: Sequence[Part], all_groups: int) -> str:
    """`groups` are those that can be picked, of `all_groups`."""
    content = page_content(title, confidence, whole, by, groups, all_groups)
    return _templates().get_template("report.html").render(content)
