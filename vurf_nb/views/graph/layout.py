"""Where a graph's nodes and edges go: in layers, with the previous frame's answers on top."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from vurf_nb.graph.config.fields import Qid
from vurf_nb.graph.config.loading import GraphConfig

Node = tuple[int, Qid]
"""A frame offset and a qid."""
Point = tuple[float, float]

MAX_DRAWN_EDGES = 300

_NODE_WIDTH, _NODE_HEIGHT = 176, 60
_INHERITED_WIDTH, _INHERITED_HEIGHT = 132, 22
_ROW_GAP, _COLUMN_GAP, _MARGIN = 26, 12, 4
_PORT_GAP = 16
_SWEEPS = 8


@dataclass(frozen=True)
class Place:
    """`x` is the middle and `y` the top, in CSS pixels."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Edge:
    """`points` alternate: a curve across the gap between two layers, then a line through one."""

    start: Node
    end: Node
    points: list[Point]


@dataclass(frozen=True)
class Layout:
    """`edges` is empty for a graph with too many to follow."""

    width: float
    height: float
    places: dict[Node, Place]
    edges: list[Edge]


def lay_out(config: GraphConfig) -> Layout:
    links = [(seen, (0, qid)) for qid in config.chain.order for seen in config.context(qid)]
    inherited = list(dict.fromkeys(start for start, _ in links if start[0]))
    layers = [inherited] * bool(inherited) + [[(0, q) for q in qs] for qs in config.chain.layers]
    depth = {node: level for level, layer in enumerate(layers) for node in layer}
    rows: list[list[Hashable]] = [list(layer) for layer in layers]
    routes: list[list[Hashable]] = []
    for start, end in links if len(links) <= MAX_DRAWN_EDGES else []:
        # An edge takes a narrow place of its own in each layer that it passes.
        passing = [(start, end, level) for level in range(depth[start] + 1, depth[end])]
        for waypoint in passing:
            rows[waypoint[2]].append(waypoint)
        routes.append([start, *passing, end])
    widths: dict[Hashable, float] = {n: _INHERITED_WIDTH if n[0] else _NODE_WIDTH for n in depth}
    xs = _across(rows, routes, widths)
    everywhere: dict[Hashable, Place] = {}
    top: float = _MARGIN
    for row in rows:
        height = _INHERITED_HEIGHT if inherited and row is rows[0] else _NODE_HEIGHT
        everywhere |= {each: Place(xs[each], top, widths.get(each, 0), height) for each in row}
        top += height + _ROW_GAP
    width = max(place.x + place.width / 2 for place in everywhere.values()) + _MARGIN
    edges = [_edge(route, routes, everywhere) for route in routes]
    return Layout(width, top - _ROW_GAP + _MARGIN, {n: everywhere[n] for n in depth}, edges)


def _across(
    rows: list[list[Hashable]], routes: list[list[Hashable]], widths: dict[Hashable, float]
) -> dict[Hashable, float]:
    """Sweeps down and up, moving each place to the mean of its neighbours in the last row."""
    above: dict[Hashable, list[Hashable]] = {}
    below: dict[Hashable, list[Hashable]] = {}
    for upper, lower in (pair for route in routes for pair in pairwise(route)):
        above.setdefault(lower, []).append(upper)
        below.setdefault(upper, []).append(lower)
    xs = {each: 0.0 for row in rows for each in row}
    for sweep in range(_SWEEPS + 1):
        for row in reversed(rows) if sweep % 2 else rows:
            pulls = below if sweep % 2 else above
            wanted = {each: fmean(xs[n] for n in pulls.get(each, [each])) for each in row}
            row.sort(key=wanted.__getitem__)
            xs |= _spread(row, wanted, widths)
    for row in rows * _SWEEPS:  # With the order settled, straighten the edges.
        near = {each: above.get(each, []) + below.get(each, []) or [each] for each in row}
        xs |= _spread(row, {each: fmean(xs[n] for n in near[each]) for each in row}, widths)
    left = min(x - widths.get(each, 0) / 2 for each, x in xs.items())
    return {each: round(x - left + _MARGIN, 1) for each, x in xs.items()}


def _spread(
    row: list[Hashable], wanted: dict[Hashable, float], widths: dict[Hashable, float]
) -> dict[Hashable, float]:
    """As near to `wanted` as is possible in this order without overlap."""
    offsets = [0.0]
    for left, right in pairwise(row):
        offsets.append(offsets[-1] + (widths.get(left, 0) + widths.get(right, 0)) / 2 + _COLUMN_GAP)
    blocks: list[list[float]] = []
    for each, offset in zip(row, offsets, strict=True):
        blocks.append([wanted[each] - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    shifts = [shift for block in blocks for shift in [fmean(block)] * len(block)]
    return {each: shift + offset for each, shift, offset in zip(row, shifts, offsets, strict=True)}


def _edge(route: list, routes: list[list[Hashable]], places: dict[Hashable, Place]) -> Edge:
    def port(end: int, neighbour: int) -> float:
        """Edges meet a node side by side, each as near as it can to where it leads."""
        place = places[route[end]]
        leads = sorted((places[r[neighbour]].x, id(r)) for r in routes if r[end] == route[end])
        rank = leads.index((places[route[neighbour]].x, id(route)))
        gap = min(_PORT_GAP, (place.width - 2 * _PORT_GAP) / len(leads))
        low = place.x - place.width / 2 + _PORT_GAP + rank * gap
        high = place.x + place.width / 2 - _PORT_GAP - (len(leads) - 1 - rank) * gap
        middle = (place.x + fmean(x for x, _ in leads)) / 2 + (rank - (len(leads) - 1) / 2) * gap
        return round(min(max(middle, low), high), 1)

    first, *passed, last = (places[each] for each in route)
    through = [(p.x, y) for p in passed for y in (p.y, p.y + p.height)]
    points = [(port(0, 1), first.y + first.height), *through, (port(-1, -2), last.y)]
    return Edge(route[0], route[-1], points)
