"""A report as a matplotlib figure."""

import io
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from vurf_nb.errors import VurfError
from vurf_nb.evaluation.report import statistics, summary
from vurf_nb.evaluation.report.statistics import MeanWithCI
from vurf_nb.evaluation.report.summary import ByMethod

_COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#0072b2", "#999999")
_MAX_KINDS, _MAX_LABEL_CHARACTERS = 20, 18
_STYLE: Any = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
_WHISKERS = {"ecolor": "#333333", "elinewidth": 1, "capsize": 2}


class Plot(Figure):
    """Shows itself in a notebook without pyplot, which would keep every figure alive."""

    def _repr_png_(self) -> bytes:
        self.savefig(png := io.BytesIO(), format="png")
        return png.getvalue()


def draw(by_method: ByMethod, setups: Mapping[str, Any]) -> Plot:
    scores = {m: s for m, results in by_method.items() if (s := statistics.accuracy(results))}
    if not scores:
        raise VurfError("No question was scored, so there is nothing to plot.")
    colours = dict(zip(by_method, cycle(_COLOURS), strict=False))
    kinds = {method: summary.by_kind(by_method[method]) for method in scores}
    ious = {m: [r.iou for r in by_method[m] if r.iou is not None] for m in scores}
    widths = {"overall": 1}
    if 1 < max(map(len, kinds.values())) <= _MAX_KINDS:
        widths["kinds"] = 2
    if any(ious.values()):
        widths["iou"] = 1
    with rc_context(_STYLE):
        figure = Plot((1.5 + 3.2 * sum(widths.values()), 3.8), dpi=130, layout="constrained")
        axes = figure.subplot_mosaic([list(widths)], width_ratios=list(widths.values()))
        if rounds := _refinement_rounds([setups[method] for method in scores]):
            _against_rounds(axes["overall"], rounds, list(scores.values()))
        else:
            _overall(axes["overall"], scores, colours)
        if "kinds" in axes:
            _by_kind(axes["kinds"], kinds, colours)
        if "iou" in axes:
            _recall(axes["iou"], ious, colours)
        if len(axes) > 1 and len(scores) > 1:
            keys = [Patch(color=colours[method]) for method in scores]
            figure.legend(keys, list(scores), loc="outside lower center", ncols=4, frameon=False)
    return figure


def _refinement_rounds(setups: Sequence[Mapping[str, Any]]) -> list[int]:
    """Each method's rounds, if they rise from one to the next."""
    rounds = [setup.get("recipe", {}).get("example_rounds", 0) for setup in setups]
    return rounds if len(rounds) > 1 and rounds == sorted(set(rounds)) else []


def _overall(axes: Axes, scores: Mapping[str, MeanWithCI], colours: Mapping[str, str]) -> None:
    values, errors = _with_errors(list(scores.values()))
    names = [f"{name}\n{score.value:.1%}" for name, score in scores.items()]
    axes.barh(
        names, values, 0.6, xerr=errors, color=[colours[m] for m in scores], error_kw=_WHISKERS
    )
    margin = max(0.5, 2 - len(scores) / 2)  # Or a lone bar fills the panel.
    axes.set_ylim(len(scores) - 1 + margin, -margin)
    axes.set(xlim=(0, 1), title="Accuracy (95% CI)")
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _against_rounds(axes: Axes, rounds: list[int], scores: list[MeanWithCI]) -> None:
    axes.errorbar(rounds, *_with_errors(scores), marker="o", color=_COLOURS[0], **_WHISKERS)  # type: ignore[arg-type]
    axes.set(xticks=rounds, xlabel="Rounds of refinement", ylim=(0, 1), title="Accuracy (95% CI)")
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _by_kind(
    axes: Axes, kinds: Mapping[str, Mapping[str, MeanWithCI]], colours: Mapping[str, str]
) -> None:
    counts = {kind: score.count for scores in kinds.values() for kind, score in scores.items()}
    width = 0.8 / len(kinds)
    for place, (method, scores) in enumerate(kinds.items()):
        centres = [list(counts).index(kind) - 0.4 + (place + 0.5) * width for kind in scores]
        values, errors = _with_errors(list(scores.values()))
        axes.bar(centres, values, width, yerr=errors, color=colours[method], error_kw=_WHISKERS)
    labels = [f"{kind[:_MAX_LABEL_CHARACTERS]} ({count})" for kind, count in counts.items()]
    axes.set_xticks(range(len(counts)), labels, rotation=25, ha="right")
    axes.set(ylim=(0, 1.02), title="By question type")
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _recall(axes: Axes, ious: Mapping[str, list[float]], colours: Mapping[str, str]) -> None:
    for method, values in ious.items():
        if values:
            axes.ecdf(values, complementary=True, color=colours[method])
    axes.set(xlim=(0, 1), ylim=(0, 1.02), xlabel="IoU", title="Intervals with at least this IoU")
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _with_errors(scores: Sequence[MeanWithCI]) -> tuple[list[float], list[list[float]]]:
    below = [max(0.0, score.value - score.low) for score in scores]
    above = [max(0.0, score.high - score.value) for score in scores]
    return [score.value for score in scores], [below, above]
