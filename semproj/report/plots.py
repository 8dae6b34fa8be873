"""The report's plots, as inline SVG that takes its colours from the page."""

import io
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure

from semproj.report.overview import CONFIDENCE_BINS, Overview
from semproj.store.scores import StoredScore

# Stand-in colours, swapped for the page's CSS variables so that plots follow light and dark.
_NAMES = ("ink", "attested", "projected", "doubtful", "moved", "rejected", "name")
_COLOURS = {name: f"#0a0b0{index}" for index, name in enumerate(_NAMES)}
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "semproj",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "ytick.left": False,
    **dict.fromkeys(
        ("text.color", "xtick.color", "ytick.color", "axes.labelcolor"), _COLOURS["ink"]
    ),
    "axes.edgecolor": _COLOURS["name"],
}
_WIDTH = 5.0
_COUNT, _PERCENT = "{:,.0f}", "{:.0f}%"


def draw_plots(overview: Overview, scores: Sequence[StoredScore]) -> list[tuple[str, Markup]]:
    """Each plot with its title."""
    fates = sorted(overview.fates.items(), key=lambda item: (_NAMES.index(item[0][0]), -item[1]))
    counts, kinds = {label: n for (_, label), n in fates}, [kind for (kind, _), _ in fates]
    reached = "Word senses that reached the translation"
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text
        plots = [
            ("Where the English tags went", _bars(counts, _COUNT, kinds)),
            (f"{reached}, by genre", _bars(overview.by_genre.percentages(), _PERCENT)),
            ("Confidence of the tags that stand", _histogram(overview.confidence)),
            (f"{reached}, by part of speech", _bars(overview.by_pos.percentages(), _PERCENT)),
        ]
        if flags := dict(overview.flags.most_common()):
            plots.append(("Flagged translations", _bars(flags, _COUNT, ["doubtful"])))
        return plots + [(score.title, _intervals(score.figures)) for score in scores]


def _axes(rows: float) -> Any:
    return Figure((_WIDTH, 0.3 + 0.24 * rows), layout="constrained").subplots()


def _bars(values: Mapping[str, float], label: str, kinds: Sequence[str] = ("projected",)) -> Markup:
    axes = _axes(len(values))
    bars = axes.barh(
        list(values), list(values.values()), 0.7, color=[_COLOURS[k] for k in kinds] or None
    )
    axes.bar_label(bars, fmt=label, padding=3)
    axes.set(xlim=(0, 1.18 * max([*values.values(), 1])), ylim=(len(values) - 0.4, -0.6), xticks=[])
    axes.spines["bottom"].set_visible(False)
    return _svg(axes.figure)


def _histogram(counts: Mapping[int, int]) -> Markup:
    axes, width = _axes(6), 1 / CONFIDENCE_BINS
    starts = [index * width for index in counts]
    axes.bar(starts, list(counts.values()), 0.9 * width, align="edge", color=_COLOURS["projected"])
    axes.set(xlim=(0, 1), ylabel="Tags")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    return _svg(axes.figure)


def _intervals(figures: Mapping[str, tuple[float, float, float]]) -> Markup:
    axes = _axes(len(figures) + 1.5)
    for name, (value, low, high) in figures.items():
        errors = [[max(value - low, 0)], [max(high - value, 0)]]
        axes.errorbar(value, name, xerr=errors, fmt="o", color=_COLOURS["projected"])
        axes.annotate(f" {value:.1f}", (high, name), va="center")
    axes.set(xlabel="%, with its 95% interval", ylim=(len(figures) - 0.5, -0.5))
    axes.margins(x=0.2)
    return _svg(axes.figure)


def _svg(figure: Figure) -> Markup:
    buffer = io.StringIO()
    metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(buffer, format="svg", transparent=True, metadata=metadata)
    svg = buffer.getvalue()
    for name, colour in _COLOURS.items():
        svg = svg.replace(f": {colour}", f": var(--{name})")
    return Markup(svg[svg.index("<svg") :])  # matplotlib has escaped the text in it
