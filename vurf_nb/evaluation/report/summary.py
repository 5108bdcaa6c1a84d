"""A report's tables and cautions, as the text that both the terminal and the widget show."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from vurf_nb.evaluation.report import statistics
from vurf_nb.evaluation.report.benchmarks import benchmark_scores
from vurf_nb.evaluation.report.statistics import MeanWithCI
from vurf_nb.evaluation.results import UNSCORED, WRONG, Result
from vurf_nb.support.wording import counted

ByMethod = Mapping[str, Sequence[Result]]

_MAX_NAMED = 3


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]

    def __str__(self) -> str:
        """Markdown, aligned so that it also reads well as it is."""
        cells = [[cell.replace("|", "\\|") for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        lines = [" | ".join(map(str.ljust, row, widths)) for row in cells]
        return "\n".join([self.title, "", *(f"| {line} |" for line in lines)])


def tables(by_method: ByMethod) -> list[Table]:
    made = [
        _overall(by_method),
        _stated(by_method),
        _comparisons(by_method),
        _benchmarks(by_method),
        _by_kind(by_method),
    ]
    return [table for table in made if table.rows]


def by_kind(results: Sequence[Result]) -> dict[str, MeanWithCI]:
    kinds = sorted({result.kind for result in results})
    scores = {kind: statistics.accuracy([r for r in results if r.kind == kind]) for kind in kinds}
    return {kind or "other": score for kind, score in scores.items() if score}


def left_out(results: Sequence[Result]) -> Iterator[str]:
    for status, meaning in UNSCORED.items():
        if found := [result for result in results if result.status == status]:
            causes = list(dict.fromkeys(result.error for result in found))
            more = f" And {len(causes) - _MAX_NAMED} more." if causes[_MAX_NAMED:] else ""
            count = counted(len({result.id for result in found}), "question")
            yield f"{count} not scored, as {meaning}: {' '.join(causes[:_MAX_NAMED])}{more}"


def cautions(by_method: ByMethod) -> Iterator[str]:
    """Whatever the figures would otherwise hide."""
    everything = [result for results in by_method.values() for result in results]
    yield from left_out(everything)
    for method, results in by_method.items():
        counts = Counter(_fault(result) for result in results if result.status in WRONG)
        faults = [f"{count} {said}" for said, count in counts.items()]
        if faults:
            yield f"{method}: {', '.join(faults)}. These count as wrong."
        if fallbacks := sum(r.fallback and r.status != "invalid" for r in results):
            count = counted(fallbacks, "question")
            yield f"{method}: {count} fell back on plain VQA of the whole clip."
    if everything and all(result.expected is None for result in everything):
        yield "The set has no answers, so nothing is scored. Export the predictions as CSV."
    if cached := sum(result.cached for result in everything):
        yield f"{cached} of {len(everything)} results reused cached work, which lowers their times."


def _fault(result: Result) -> str:
    filtered = result.status == "unanswered" and result.error
    return "refused by a content filter" if filtered else WRONG[result.status]


def _overall(by_method: ByMethod) -> Table:
    grounded = any(r.iou is not None for results in by_method.values() for r in results)
    header = ["Method", "Right", "Accuracy", "95% CI", *(["Mean IoU (95% CI)"] * grounded)]
    rows = []
    for method, results in by_method.items():
        score, iou = statistics.accuracy(results), statistics.mean_iou(results)
        row = [method, "-", "-", "-"]
        if score:
            row[1:] = _fraction(score), f"{score.value:.1%}", f"{score.low:.1%} to {score.high:.1%}"
        if grounded:
            row.append(f"{iou.value:.2f} ({iou.low:.2f} to {iou.high:.2f})" if iou else "-")
        rows.append(row + _costs([result for result in results if result.tried]))
    title = "Methods (seconds, calls and tokens are for one question)"
    return Table(title, [*header, "Seconds", "Calls", "Tokens"], rows)


def _costs(results: Sequence[Result]) -> list[str]:
    if not results:
        return ["-"] * 3
    return [
        f"{fmean(result.seconds for result in results):.1f}",
        f"{fmean(result.calls for result in results):.1f}",
        f"{fmean(result.prompt_tokens + result.reply_tokens for result in results):.0f}",
    ]


def _stated(by_method: ByMethod) -> Table:
    rows = []
    for method, results in by_method.items():
        if known := [r for r in results if r.right is not None and r.stated is not None]:
            stated, others = statistics.stated(known), [r for r in known if not r.stated]
            scores = (_cell(statistics.accuracy(part)) for part in (stated, others))
            rows.append([method, f"{len(stated)}/{len(known)}", *scores])
    header = ["Method", "Stated", "Right, of those", "Right, of the others"]
    return Table("Answers stated with no doubts (95% CI)", header, rows)


def _comparisons(by_method: ByMethod) -> Table:
    first, *others = by_method.values()
    rows = [
        [
            f"{pair.first} - {pair.second}",
            f"{pair.difference.value * 100:+.1f}",
            f"{pair.difference.low * 100:+.1f} to {pair.difference.high * 100:+.1f}",
            f"{pair.only_first} / {pair.only_second}",
            f"{pair.p_value:.3f}" if pair.p_value >= 0.001 else "< 0.001",
        ]
        for other in others
        if (pair := statistics.compare(first, other))
    ]
    return Table(
        "Paired differences", ["Pair", "Points", "95% CI", "Won / lost", "McNemar p"], rows
    )


def _benchmarks(by_method: ByMethod) -> Table:
    scores = [benchmark_scores(results) for results in by_method.values()]

    names = dict.fromkeys(name for of_method in scores for name in of_method)
    rows = [[name, *(_percent(of_method.get(name)) for of_method in scores)] for name in names]
    return Table("NExT-QA's and NExT-GQA's measures (95% CI)", ["Measure", *by_method], rows)


def _by_kind(by_method: ByMethod) -> Table:
    scores = [by_kind(results) for results in by_method.values()]
    kinds = sorted({kind for of_method in scores for kind in of_method})

    rows = [[kind, *(_cell(of_method.get(kind)) for of_method in scores)] for kind in kinds]
    return Table("By question type (95% CI)", ["Type", *by_method], rows if len(rows) > 1 else [])


def _cell(score: MeanWithCI | None) -> str:
    return f"{_fraction(score)}, {_percent(score, 0)}" if score else "-"


def _percent(score: MeanWithCI | None, digits: int = 1) -> str:
    if score is None:
        return "-"
    return f"{score.value:.{digits}%} ({score.low * 100:.0f} to {score.high * 100:.0f})"


def _fraction(score: MeanWithCI) -> str:
    return f"{round(score.value * score.count)}/{score.count}"
