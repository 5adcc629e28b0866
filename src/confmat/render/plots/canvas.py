"""Where a picture goes: on the caller's Axes, or on a new figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from confmat.errors import ConfmatError, plural
from confmat.render.look import Look
from confmat.render.plots.lettering import label_style
from confmat.render.plots.theme import Theme


@dataclass(frozen=True)
class Canvas:
    look: Look
    given: Sequence[Axes] = ()
    shown: bool = True  # whether a new figure is pyplot's, so that show() and notebooks display it

    @cached_property
    def theme(self) -> Theme:
        if not self.given:
            return Theme.of(self.look, matplotlib.rcParams["figure.facecolor"])
        figure = self.given[0].get_figure(root=True)
        assert figure
        return Theme.of(self.look, figure.get_facecolor())

    def check_axes(self, needed: int) -> None:
        if self.given and len(self.given) != needed:
            raise ConfmatError(
                f"This picture has {plural(needed, 'panel')}, but ax= holds {len(self.given)} Axes. "
                "Give one for each panel, or leave ax= out."
            )

    def figure(self, width: float, height: float, constrained: bool = True) -> Figure:
        """The size, in inches, holds unless another was asked for."""
        size = self.look.figsize or (width, height)
        layout = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.08) if constrained else "none"
        if not self.shown:
            return Figure(size, layout=layout)  # type: ignore[arg-type]
        from matplotlib import pyplot

        return pyplot.figure(figsize=size, layout=layout)

    def title_figure(self, figure: Figure | SubFigure, title: str | None, y: float | None = None) -> None:
        """Above all of its panels."""
        if title:
            figure.suptitle(title, y=y, fontsize=self.theme.title_size, **label_style([title]))

    def axes(self, width: float, height: float) -> Axes:
        """For a chart. The size is the one that suits text of 10 points."""
        self.check_axes(1)
        scale = self.theme.size / 10
        return self.given[0] if self.given else self.figure(width * scale, height * scale).add_subplot()
