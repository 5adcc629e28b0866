"""Text that shrinks with its cells, should the Axes end up smaller than it was laid out for."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text

from confmat.render.plots.lettering import POINTS

_SLACK = 1.04  # the text has this much room to spare


class Shrinking(Artist):
    """It draws nothing, but is asked to before the texts are. A neighbour's legend or a new size may take room."""

    def __init__(self, ax: Axes, texts: Sequence[Text], width: float) -> None:
        super().__init__()
        self._ax, self._texts, self._width, self._scale = ax, texts, width, 1.0
        self.set(zorder=-1, in_layout=False)

    def draw(self, renderer: RendererBase) -> None:
        scale = round(min(_SLACK * self._ax.bbox.width * POINTS / self._ax.figure.dpi / self._width, 1), 2)
        if scale and scale != self._scale:
            for text in self._texts:
                text.set_fontsize(float(text.get_fontsize()) * scale / self._scale)
            self._scale = scale
