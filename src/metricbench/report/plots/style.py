"""One look for every figure, and one colour and marker per method in every study."""

import io
import textwrap
import warnings
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.text import Text

from metricbench.learners.method import Look
from metricbench.learners.registry import METHODS
from metricbench.report.plots.fonts import add_fallbacks, foreign_characters

# A built-in method's look is in its entry. The published studies give one of them another name.
LOOKS = {name: method.look for name, method in METHODS.items()} | {
    "raw_features": METHODS["euclidean"].look,
}
OTHER_MARKERS = ((4, 1, 0), (5, 1, 0), (6, 1, 0))  # stars, which no built-in method has
OTHER_COLOURS = ("#77AADD", "#EE99AA", "#225555", "#6699CC", "#997700", "#994455", "#666633")
CLASS_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
MARKERS = "osD^vP*Xph<>d"
REGION_COLOURS = {"support": "#117733", "vulnerable": "#DDAA33", "robust": "#332288"}
BAND = "Means over the splits, ± one standard error."
DPI = 160
SMALL = (3.3, 3.4)  # a small panel, in inches
LINES = {"int": "--", "bin": "-", "any": "-", "tuned": "-.", "raw": ":"}
MISSING_GLYPH = r"Glyph \d+ .* missing|Matplotlib currently does not support"
NO_FONT = (
    "No installed font has all of this plot's characters, so a PNG or PDF shows boxes for some. An "
    "SVG does not."
)

matplotlib.rcParams.update(
    {
        "font.size": 9,
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.axisbelow": True,
        "grid.color": "#E6E6E6",
        "legend.frameon": False,
        "lines.markersize": 4,
        "pdf.fonttype": 42,  # journals refuse Type 3 fonts
        "svg.fonttype": "none",
        "svg.hashsalt": "metricbench",
    }
)


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    figure: Figure
    foreign: list[bool] = field(default_factory=list, init=False)
    """For each text that the usual font cannot draw, whether installed ones can."""

    def __post_init__(self) -> None:
        """Keep the user's titles and classes as text, in fonts that have their characters.

        Only a log axis writes mathematics.
        """
        for text in self.figure.findobj(Text):
            if "$" in text.get_text() and "\\mathdefault" not in text.get_text():
                text.set_parse_math(False)
            if foreign_characters(text.get_text()):
                self.foreign.append(add_fallbacks(text))

    def save(self, file: Any, ending: str) -> None:
        """Write the figure. An SVG keeps its text as text, for its reader's fonts to draw."""
        # Without a date, the same results give the same file.
        undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(ending)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", MISSING_GLYPH)  # `lacks_font` says it once
            if engine := self.figure.get_layout_engine():
                # With any engine, even "none", a figure is drawn twice for each file.
                self.figure.set_dpi(DPI)
                engine.execute(self.figure)
                self.figure.set_layout_engine(None)
            self.figure.savefig(file, format=ending, dpi=DPI, metadata=undated)

    @property
    def lacks_font(self) -> bool:
        """Whether a PNG or PDF has boxes, since no installed font has some character."""
        return not all(self.foreign)

    def rendered(self) -> dict[str, bytes]:
        """Give the content of the plot's files, by their endings."""
        contents = {}
        for ending in ["png", "pdf", *["svg"] * bool(self.foreign)]:
            self.save(file := io.BytesIO(), ending)
            contents[ending] = file.getvalue()
        return contents


def look_of(method: str) -> Look:
    """Give a method's look. One that is not built in gets a look from its name."""
    rest, colour = divmod(zlib.crc32(method.encode()), len(OTHER_COLOURS))
    other = Look(OTHER_COLOURS[colour], OTHER_MARKERS[rest % len(OTHER_MARKERS)])
    return LOOKS.get(method) or other


def drawn_as(method: str, encoding: str = "") -> dict[str, Any]:
    """Give Matplotlib's arguments for a method's points. Those of the `int` encoding are hollow."""
    look = look_of(method)
    face = "white" if encoding == "int" else look.colour
    return {"color": look.colour, "marker": look.marker, "markerfacecolor": face}


def panels(count: int, across: int, size: tuple[float, float], **shared: Any) -> tuple[Figure, Any]:
    """Make a figure with `count` axes of `size` inches each, in rows of at most `across`."""
    across = min(count, across)
    down = -(-count // across)
    figure = Figure((max(size[0] * across, 4.8), size[1] * down + 0.4), layout="constrained")
    axes = figure.subplots(down, across, squeeze=False, **shared).ravel()
    for unused in axes[count:]:
        unused.remove()
    return figure, axes[:count]


def small_panel(title: str, across: str, up: str, within: Any = None) -> tuple[Figure, Any]:
    """Make a figure with one small panel, or fill a part of a `panel_grid`.

    Three such figures fit side by side on the page.
    """
    figure = within or Figure(SMALL, layout="constrained")
    axes = figure.subplots()
    axes.set(title=title, xlabel=across, ylabel=up)
    axes.locator_params(nbins=5)
    return figure, axes


def panel_grid(rows: Sequence[tuple[str, Sequence[Callable[[Any], Plot]]]]) -> Plot:
    """Draw titled rows of small panels. Each function is given its part of the figure."""
    across = max(len(row) for _, row in rows)
    figure = Figure((SMALL[0] * across, (SMALL[1] + 0.9) * len(rows)), layout="constrained")
    for strip, (title, row) in zip(
        figure.subfigures(len(rows), squeeze=False).flat, rows, strict=True
    ):
        strip.suptitle(shortened(title, 35 * across), parse_math=False)
        for draw, part in zip(row, strip.subfigures(1, across, squeeze=False).flat, strict=False):
            above, below = part.subfigures(2, height_ratios=[SMALL[1], 0.6])
            caption = textwrap.fill(draw(above).caption, 60)
            below.text(0.5, 1, caption, fontsize=7, ha="center", va="top", parse_math=False)
    return Plot("panels", "", figure)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def class_legend(figure: Figure, lines: dict[str, Any]) -> None:
    """Add a legend of the classes. Their names are the user's text, so long ones are cut."""
    names = [shortened(name, 30) for name in lines]
    across = int(figure.bbox.width / figure.dpi / (0.6 + 0.075 * max(map(len, names), default=0)))
    below: Any = "outside lower center"
    legend = figure.legend(lines.values(), [""] * len(names), loc=below, ncols=max(across, 1))
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)


def by_step(curves: pd.DataFrame) -> pd.DataFrame:
    """Pivot a measure to a column per seed. A run that has stopped stays at its last value."""
    return curves.pivot(index="step", columns="seed", values="value").ffill()


def line_with_band(axes: Any, values: pd.Series, color: Any, **line: Any) -> None:
    """Draw the mean of `values` at each value of their index, with a band of one standard error."""
    grouped = values.groupby(level=0)
    mean, error = grouped.mean(), grouped.sem()
    axes.plot(mean.index, mean, color=color, **line)
    axes.fill_between(mean.index, mean - error, mean + error, color=color, alpha=0.18, linewidth=0)


def shared_legend(figure: Figure) -> None:
    handles: dict[str, Any] = {}
    for axes in figure.axes:
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
            handles.setdefault(label, handle)
    if handles:
        across = min(len(handles), int(figure.get_figwidth() / 1.4))
        below: Any = "outside lower center"
        figure.legend(handles.values(), handles, loc=below, ncols=across)
