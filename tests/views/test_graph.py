import json
from itertools import combinations

import numpy as np
from hypothesis import given, settings

import vurf_nb as vurf
from tests.fakes import ScriptedChat
from tests.graph.helpers import CHAIN, Echo, clip, graph_of, run_with, write_images
from tests.graph.test_rules import chains
from vurf_nb.views.graph import static
from vurf_nb.views.graph.layout import lay_out
from vurf_nb.views.graph.widget import GraphWidget

MARKUP = "<script>alert(1)</script> $x_$"


def page_of(run):
    config = run.job.config
    return static.page(config, static.diagram(config), run, run.scores())


@settings(max_examples=50)
@given(chains())
def test_nodes_never_overlap_and_edges_go_down_between_them(chain):
    graph = graph_of(chain)
    layout = lay_out(graph.config, 60)
    places = layout.places.values()
    for a, b in combinations(places, 2):
        assert a.y != b.y or abs(a.x - b.x) >= (a.width + b.width) / 2
    drawn = {(edge.start, edge.end[1]) for edge in layout.edges}
    assert drawn == {(seen, qid) for qid in graph.order for seen in graph.context(qid)}
    for edge in layout.edges:
        assert edge.points[-1][1] == layout.places[edge.end].y > edge.points[0][1]
        for x, y in edge.points[1:-1]:
            assert 0 <= x <= layout.width
            assert not any(y == place.y and abs(x - place.x) < place.width / 2 for place in places)


def test_markup_stays_text():
    graph = graph_of(
        {"NODE": [1]}, {1: {"text": MARKUP, "label": f"$_$ 猫 {MARKUP}"}}, TITLE=MARKUP
    )
    run = run_with(ScriptedChat(MARKUP), graph, clip(1), ground_truth={1: MARKUP})
    page = page_of(run.override(1, MARKUP * 2))
    assert "<script" not in page
    assert page.count("&lt;script&gt;") >= 6


def test_a_long_run_of_long_answers_stores_under_300_kb():
    noise = np.random.default_rng(0).integers(0, 255, (30, 45, 80, 3), np.uint8)
    video = vurf.Video(noise.repeat(8, axis=1).repeat(8, axis=2), fps=1)
    run = run_with(ScriptedChat("word " * 400), graph_of(CHAIN), video, ground_truth={24: "slow"})
    widget = GraphWidget(run.job.config, print)
    widget.finish(run, run.scores())
    page = page_of(run)
    assert len(page) + len(json.dumps(widget.get_state())) < 280_000
    assert "of 30 frames are shown" in page
    widget.close()


def test_the_largest_graph_is_listed_without_a_picture():
    qids = list(range(1000))
    config = graph_of({"NODE": qids, "EDGE": {q: qids[q + 1 : q + 4] for q in qids}}).config
    assert "and 940 more" in static.page(config, static.diagram(config), None, None)
    assert len(lay_out(config, 60).places) == 1000


def test_answers_still_show_when_the_frames_are_gone(tmp_path, monkeypatch):
    folder = write_images(tmp_path / "shots", ["1.png", "2.png"])
    run = run_with(Echo(), graph_of({"NODE": [1]}), folder)
    monkeypatch.setattr("vurf_nb.media.frame_cache.get", lambda key: None)
    (folder / "2.png").unlink()
    page = page_of(run)
    assert "[1@2]" in page
    assert page.count("data:image/jpeg") == 1
