"""Where our commands differ from Typer's: help with no Python types in it, and flags whose value is optional."""

import os
from typing import Any

from typer.core import TyperCommand, TyperOption

_HEADINGS = ("Counts", "Columns", "Labels", "Files", "Threshold", "Metrics", "Output", "Picture", "Options")
_MAY_STAND_ALONE = ("--extract", "--require-each")


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Some flags have no value if they come last, or before another flag or a file."""
        spelled = [
            f"{word}=" if word in _MAY_STAND_ALONE and (after.startswith("-") or os.path.exists(after)) else word
            for word, after in zip(args, [*args[1:], "--"])
        ]
        return super().parse_args(ctx, spelled)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [each for each in self.params if not isinstance(each, TyperOption)]
        return [*(str(each.metavar) if each.required else f"[{each.metavar}]" for each in arguments), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {heading: [] for heading in ("Arguments", *_HEADINGS)}
        for each in self.get_params(ctx):
            if isinstance(each, TyperOption):
                spelled = " ".join([", ".join([*each.opts, *each.secondary_opts]), each.metavar or ""]).strip()
                sections[each.rich_help_panel or "Options"].append((spelled, each.help or ""))
            else:
                sections["Arguments"].append((str(each.metavar), getattr(each, "help", None) or ""))
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows, col_max=26)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        """Unwrapped, so that an example can be copied."""
        formatter.write(f"\n{self.epilog}\n")
