"""The drop-in's heatmap, with scikit-learn's arguments and attributes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import numpy.typing as npt

from confmat.errors import ConfmatError
from confmat.metrics._report import warn_of_misplaced
from confmat.metrics._types import ArrayLike, Classifier, Features, Labels, Normalize, Rotation, SampleWeight
from confmat.metrics._whole import labelled_matrix

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap
    from matplotlib.figure import Figure, SubFigure
    from matplotlib.image import AxesImage


class ConfusionMatrixDisplay:
    """A plot of a confusion matrix. After `plot`, it has `figure_`, `ax_`, `im_` and `text_`.

    >>> from matplotlib.figure import Figure
    >>> ConfusionMatrixDisplay([[5, 1], [2, 7]]).plot(ax=Figure().subplots()).text_[1, 1].get_text()
    '7'
    """

    confusion_matrix: ArrayLike
    display_labels: Labels | None
    figure_: "Figure | SubFigure"
    ax_: "Axes"
    im_: "AxesImage"
    text_: npt.NDArray[np.object_] | None  # of matplotlib's Text, one for each cell

    def __init__(self, confusion_matrix: ArrayLike, *, display_labels: Labels | None = None) -> None:
        self.confusion_matrix = confusion_matrix
        self.display_labels = display_labels

    def plot(
        self,
        *,
        include_values: bool = True,
        cmap: "str | Colormap | None" = "viridis",
        xticks_rotation: Rotation | None = "horizontal",
        values_format: str | None = None,
        ax: "Axes | None" = None,
        colorbar: bool = True,
        im_kw: Mapping[str, object] | None = None,
        text_kw: Mapping[str, object] | None = None,
    ) -> Self:
        """Draw the matrix, on `ax` or on a new figure."""
        from matplotlib import rcParams
        from matplotlib.cbook import normalize_kwargs
        from matplotlib.text import Text

        from confmat.render.plots.lettering import label_style

        matrix = np.asarray(self.confusion_matrix)
        names = [str(name) for name in (range(len(matrix)) if self.display_labels is None else self.display_labels)]
        if matrix.shape != (len(names), len(names)):
            raise ConfmatError(
                f"The matrix has shape {matrix.shape}, but there are {len(names)} display_labels. Pass labels= too."
            )
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.subplots()[1]
        self.ax_, self.figure_ = ax, ax.figure
        image_style: dict[str, Any] = {"interpolation": "nearest", "cmap": cmap, **(im_kw or {})}
        self.im_ = ax.imshow(matrix, **image_style)
        self.text_ = np.empty(matrix.shape, object) if include_values else None
        if self.text_ is not None:
            style, known = normalize_kwargs(dict(text_kw or {}), Text), np.ma.masked_invalid(matrix)
            middle = (known.min() + known.max()) / 2
            low_color, high_color = self.im_.cmap(0), self.im_.cmap(1.0)
            for (row, column), value in np.ndenumerate(matrix):
                if not np.isfinite(value):
                    color = rcParams["text.color"]
                elif value < middle:
                    color = high_color
                else:
                    color = low_color
                usual = {"horizontalalignment": "center", "verticalalignment": "center", "color": color}
                self.text_[row, column] = ax.text(
                    column,
                    row,
                    _digits(value) if values_format is None else format(value, values_format),
                    **usual | style,
                )
        if colorbar:
            self.figure_.colorbar(self.im_, ax=ax)
        ax.set_xticks(range(len(names)), names, rotation=xticks_rotation, **label_style(names))
        ax.set_yticks(range(len(names)), names, **label_style(names))
        ax.set(xlabel="Predicted label", ylabel="True label", ylim=(len(names) - 0.5, -0.5))
        return self

    @classmethod
    def from_predictions(
        cls,
        y_true: ArrayLike,
        y_pred: ArrayLike,
        *,
        labels: Labels | None = None,
        sample_weight: SampleWeight | None = None,
        normalize: Normalize | None = None,
        display_labels: Labels | None = None,
        include_values: bool = True,
        xticks_rotation: Rotation | None = "horizontal",
        values_format: str | None = None,
        cmap: "str | Colormap | None" = "viridis",
        ax: "Axes | None" = None,
        colorbar: bool = True,
        im_kw: Mapping[str, object] | None = None,
        text_kw: Mapping[str, object] | None = None,
    ) -> Self:
        """Count the predictions and plot them."""
        found, matrix = labelled_matrix(y_true, y_pred, labels, sample_weight, normalize)
        if display_labels is not None:
            warn_of_misplaced("display_labels", list(display_labels), found)
        elif labels is not None:
            display_labels = labels
        else:
            display_labels = np.array(found)
        return cls(matrix, display_labels=display_labels).plot(
            include_values=include_values,
            cmap=cmap,
            xticks_rotation=xticks_rotation,
            values_format=values_format,
            ax=ax,
            colorbar=colorbar,
            im_kw=im_kw,
            text_kw=text_kw,
        )

    @classmethod
    def from_estimator(
        cls,
        estimator: Classifier[Features],
        X: Features,
        y: ArrayLike,
        *,
        labels: Labels | None = None,
        sample_weight: SampleWeight | None = None,
        normalize: Normalize | None = None,
        display_labels: Labels | None = None,
        include_values: bool = True,
        xticks_rotation: Rotation | None = "horizontal",
        values_format: str | None = None,
        cmap: "str | Colormap | None" = "viridis",
        ax: "Axes | None" = None,
        colorbar: bool = True,
        im_kw: Mapping[str, object] | None = None,
        text_kw: Mapping[str, object] | None = None,
    ) -> Self:
        """Plot a fitted classifier's predictions for `X`."""
        options = {name: value for name, value in locals().items() if name not in ("cls", "estimator", "X", "y")}
        if hasattr(estimator, "__sklearn_tags__") and estimator.__sklearn_tags__().estimator_type != "classifier":
            raise ConfmatError(f"from_estimator needs a classifier, and {type(estimator).__name__} is not one.")
        return cls.from_predictions(y, estimator.predict(X), **options)


def _digits(value: Any) -> str:
    """Two significant digits for shares, and every digit of a count: never `1e+02`."""
    if isinstance(value, np.integer):
        return str(value)
    return f"{value:.0f}" if abs(value) >= 99.5 else f"{value:.2g}"
