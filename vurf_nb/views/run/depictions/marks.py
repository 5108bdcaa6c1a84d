"""What is drawn in a timeline's lanes. CSS places each mark by its times, `--a` and `--b`."""

from collections.abc import Sequence

from vurf_nb.views.markup import Html, tag
from vurf_nb.views.run.phrases import span, truncated

PALETTE_SIZE = 8
_MAX_CURVE_POINTS = 256


def bar(start_s: float, end_s: float, kind: str = "", label: str = "", colour: int = -1) -> Html:
    """A label is an attribute, so that it leaves no stray text where styles are stripped."""
    tone = f";--tone:var(--vurf-c{colour % PALETTE_SIZE})" if colour >= 0 else ""
    return tag(
        f"div.vurf-mark.{kind}",
        style=f"--a:{start_s:.3f};--b:{end_s:.3f}{tone}",
        data_label=truncated(label, 60) or None,
        title=f"{truncated(label, 60)} {span(start_s, end_s)}".strip(),
    )


def tick(time_s: float) -> Html:
    return tag("div.vurf-mark.is-tick", style=f"--a:{time_s:.3f};--b:{time_s:.3f}")


def curve(points: Sequence[tuple[float, float]]) -> Html:
    """Scores from 0 to 1 over time. Of a dense curve the peaks are kept."""
    if len(points) < 2:
        return Html()
    stride = -(-len(points) // _MAX_CURVE_POINTS)
    groups = (points[at : at + stride] for at in range(0, len(points), stride))
    kept = [max(group, key=lambda point: point[1]) for group in groups]
    start_s, end_s = kept[0][0], kept[-1][0]
    line = " ".join(f"{time_s:.2f},{1 - score:.2f}" for time_s, score in kept)
    picture = tag(
        "svg",
        tag("polygon", points=f"{start_s:.2f},1 {line} {end_s:.2f},1"),
        tag("polyline", points=line),
        viewBox=f"{start_s:.2f} 0 {end_s - start_s:.2f} 1",
        preserveAspectRatio="none",
    )
    return tag("div.vurf-mark.is-curve", picture, style=f"--a:{start_s:.3f};--b:{end_s:.3f}")
