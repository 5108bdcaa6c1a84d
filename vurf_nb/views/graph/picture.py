"""The graph as a PNG, which survives in an untrusted notebook and on GitHub."""

import io
import warnings
from textwrap import shorten
from typing import Any

from vurf_nb.graph.config import Config
from vurf_nb.views.graph.content import marks, title_of
from vurf_nb.views.graph.layout import Edge, Layout, Node, Place, curve

NODE_HEIGHT = 40

_INK, _MUTED, _LINE = "#111111", "#595959", "#8c8c8c"
_FILLS = {"ground truth": "#d9f1ea", "program": "#f7ebf2"}
_ARROW = 6
_MAX_SIDE_PIXELS = 1600
_POINTS_A_PIXEL = 0.72  # At 100 dots an inch.


def draw(config: Config, layout: Layout) -> bytes:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from PIL import Image

    scale = min(2, _MAX_SIDE_PIXELS / max(layout.width, layout.height))
    figure = Figure((layout.width / 100, layout.height / 100), 100 * scale, facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, layout.width), ylim=(layout.height, 0))
    axes.set_axis_off()
    for edge in layout.edges:
        _draw_edge(axes, edge)
    for node, place in layout.places.items():
        _draw_node(axes, config, node, place)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        (canvas := FigureCanvasAgg(figure)).draw()
    image = Image.frombytes("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba()))
    image.convert("RGB").quantize(48).save(buffer := io.BytesIO(), "PNG", optimize=True)
    return buffer.getvalue()


def _draw_edge(axes: Any, edge: Edge) -> None:
    from matplotlib.patches import PathPatch, Polygon
    from matplotlib.path import Path

    points, (x, y) = curve(edge, _ARROW), edge.points[-1]
    path = Path(points, [Path.MOVETO] + [Path.CURVE4] * (len(points) - 1))
    style = "--" if edge.start[0] else "-"
    axes.add_patch(PathPatch(path, fill=False, color=_LINE, linewidth=0.9, linestyle=style))
    head = [(x, y), (x - _ARROW / 2, y - _ARROW), (x + _ARROW / 2, y - _ARROW)]
    axes.add_patch(Polygon(head, color=_LINE, linewidth=0))


def _draw_node(axes: Any, config: Config, node: Node, place: Place) -> None:
    from matplotlib.patches import FancyBboxPatch

    def write(text: str, down: float, size: float, **style: Any) -> None:
        at = place.x, place.y + place.height * down
        font = {"fontsize": size * _POINTS_A_PIXEL, "parse_math": False, "usetex": False}
        axes.text(*at, text, ha="center", va="center_baseline", **font, **style)

    offset, qid = node
    marked = [] if offset else marks(config, qid)
    fill = next((_FILLS[mark] for mark in marked if mark in _FILLS), "white")
    corner, size = (place.x - place.width / 2, place.y), (place.width, place.height)
    outline: dict[str, Any] = {
        "edgecolor": _LINE,
        "linewidth": 0.8,
        "linestyle": "--" if offset else "-",
    }
    axes.add_patch(FancyBboxPatch(corner, *size, "round,pad=0,rounding_size=7", fc=fill, **outline))
    if offset:
        write(f"{str(qid)[:6]}, previous frame", 0.5, 10.5, color=_MUTED)
        return
    write(
        shorten(f"{qid} {title_of(config, qid)}", 23, placeholder="…"),
        0.33,
        11.5,
        color=_INK,
        weight="bold",
    )
    step = f"step {config.chain.order.index(qid) + 1}"
    write(" · ".join([step, *marked]), 0.72, 10, color=_MUTED)
