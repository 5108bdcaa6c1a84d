"""The headline figures of NExT-QA and NExT-GQA, as their authors' scripts define them."""

from collections.abc import Sequence

from vurf_nb.evaluation.report import statistics
from vurf_nb.evaluation.report.statistics import MeanWithCI
from vurf_nb.evaluation.results import Result

_NEXT_QA_TYPES = {
    "Causal": {"CW", "CH"},
    "Temporal": {"TN", "TP", "TC"},
    "Descriptive": {"DC", "DL", "DO"},
}
_THRESHOLD = 0.5


def benchmark_scores(results: Sequence[Result]) -> dict[str, MeanWithCI]:
    """Those that one method's results allow, each from 0 to 1."""
    scores: dict[str, MeanWithCI | None] = {}
    if {result.kind.upper() for result in results} <= set().union(*_NEXT_QA_TYPES.values()):
        for name, types in _NEXT_QA_TYPES.items():
            scores[name] = statistics.accuracy([r for r in results if r.kind.upper() in types])
    grounded = [(r.right, r.iop, r.iou) for r in results if r.iop is not None and r.iou is not None]
    if len(grounded) == sum(result.iou is not None for result in results):
        marks = [right and iop >= _THRESHOLD for right, iop, _ in grounded if right is not None]
        scores |= {
            "Acc@GQA": statistics.share(marks),
            "mIoP": statistics.mean([iop for _, iop, _ in grounded]),
            "IoP@0.5": statistics.share([iop >= _THRESHOLD for _, iop, _ in grounded]),
            "mIoU": statistics.mean([iou for _, _, iou in grounded]),
            "IoU@0.5": statistics.share([iou >= _THRESHOLD for _, _, iou in grounded]),
        }
    return {name: score for name, score in scores.items() if score}
