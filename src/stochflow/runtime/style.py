"""The one figure style: journal column widths, the Okabe-Ito colours, PDF and PNG."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from fontTools import subset
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from stochflow.runtime import parallel
from stochflow.runtime.step import Step

DATA, MODEL, ACCENT, MUTED = "#000000", "#0072B2", "#D55E00", "#8A8A8A"
COLOURS = [MODEL, ACCENT, "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
ONE_COLUMN, TWO_COLUMNS = 3.5, 7.2  # inches
LAYOUT_TABLES = "GDEF", "GPOS", "GSUB", "kern", "MATH"

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.linewidth": 0.6,
    "axes.titlesize": "medium",
    "axes.formatter.limits": (-3, 6),
    "axes.formatter.useoffset": False,
    "font.size": 8,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
}


def panels(
    rows: int = 1, columns: int = 1, height: float = 2.5, wide: bool = True, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes, as a flat array."""
    figure = Figure((TWO_COLUMNS if wide else ONE_COLUMN, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options).ravel()


def plain(text: object, longest: int = 28) -> str:
    """A user's text as a label: one short line, never taken for mathematics, and never left out
    of a legend, as one that starts with an underscore would be."""
    line = " ".join(str(text).split())
    line = line if len(line) <= longest else line[: longest - 1] + "…"
    return "\N{ZERO WIDTH SPACE}" * line.startswith("_") + line.replace("$", r"\$")


def with_unit(label: str, unit: str | None) -> str:
    return f"{label} ({plain(unit)})" if unit else label


def legend_above(figure: Figure, *axes: Any) -> None:
    """One legend for the axes' labelled artists."""
    pairs = (zip(*axis.get_legend_handles_labels(), strict=True) for axis in axes)
    handles = {label: handle for each in pairs for handle, label in each}
    columns = 5 if figure.get_figwidth() > ONE_COLUMN else 3
    figure.legend(handles.values(), handles.keys(), loc="outside upper center", ncols=columns)


def plain_log_ticks(scale: Any) -> None:
    """On a logarithmic x or y axis: 1, 2, 5, 10 and so on, in place of powers of ten."""
    scale.set_major_locator(LogLocator(subs=(1, 2, 5)))
    scale.set_major_formatter("{x:g}")
    scale.set_minor_formatter(NullFormatter())


def applied() -> AbstractContextManager[None]:
    # A PDF places each glyph itself, and subsetting a font's tables for that is a quarter of a
    # figure's time. Matplotlib has no setting for it.
    subset.Options._drop_tables_default = list({*subset.Options().drop_tables, *LAYOUT_TABLES})
    return mpl.rc_context(STYLE)


def save(figure: Figure, png: Path, pdf: Path) -> None:
    """The same bytes every time."""
    figure.savefig(png, format="png", pil_kwargs={"compress_level": 3})
    figure.set_layout_engine("none")  # laying out again would double the time
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})


def save_figures(step: Step, drawings: Mapping[str, Callable[[], Figure | None]]) -> None:
    """Write each figure as PDF and PNG, on whichever rank is free. A drawing may decline."""
    names = list(drawings)

    def draw(number: int) -> None:
        if figure := drawings[name := names[number]]():
            save(figure, folder / f"{name}.png", folder / f"{name}.pdf")

    with parallel.shared_folder(step.outputs["figures"]) as folder, applied():
        parallel.share_freely(step, draw, len(names))
