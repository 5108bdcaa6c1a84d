"""The shipped driving graph's decisions, given what its perception nodes say."""

import json

import pytest

import vurf_nb as vurf
from tests.graph.helpers import CHAIN, Echo, clip, run_with
from vurf_nb.graph.config.loading import shipped_graphs

CONFIG = json.loads(shipped_graphs()["driving"].read_text())
OPEN_ROAD = {
    19: "Our lane is clear. People: 2. Vehicles: 1.",
    15: "None in view.",
    24: "We are driving on. Nothing is ahead.",
    7: "None in view.",
    47: "No.",
}
STILL = "We stand still. Nothing is ahead."
NEARBY = "Our lane is clear. Someone is near it. People: 1. Vehicles: 0."


def run_on(seen):
    graph = vurf.QuestionGraph.load(CONFIG | {"CHAIN": CHAIN | {"USE_GT": list(OPEN_ROAD)}})
    return run_with(Echo(), graph, clip(1), ground_truth=OPEN_ROAD | seen)


def test_both_driving_graphs_have_the_same_chain():
    assert CONFIG["CHAIN"] == json.loads(shipped_graphs()["driving_vlm"].read_text())["CHAIN"]


@pytest.mark.parametrize(
    ("seen", "brake", "command"),
    [
        ({}, "No reason to.", "FOLLOW_LANE, KEEP"),
        ({15: "A traffic light. A crosswalk."}, "No reason to.", "FOLLOW_LANE, KEEP"),
        ({15: "There is no stop sign."}, "No reason to.", "FOLLOW_LANE, KEEP"),
        ({15: "A stop sign. A crosswalk."}, "Yes: a stop sign.", "FOLLOW_LANE, DECELERATE"),
        ({15: "A red light.", 24: STILL}, "Yes: a red light.", "FOLLOW_LANE, STOP"),
        ({24: STILL}, "No reason to.", "FOLLOW_LANE, ACCELERATE"),
        ({24: "We are turning left. Nothing is ahead."}, "No reason to.", "TURN_LEFT, KEEP"),
        ({19: "Someone is in our lane."}, "in our lane", "FOLLOW_LANE, DECELERATE"),
        ({19: NEARBY}, "may step into", "FOLLOW_LANE, DECELERATE"),
        ({19: NEARBY, 24: STILL}, "No reason to.", "FOLLOW_LANE, ACCELERATE"),
        ({47: "Yes: someone, to the left."}, "being crossed", "FOLLOW_LANE, DECELERATE"),
        ({24: "We are closing on a vehicle."}, "closing on", "FOLLOW_LANE, DECELERATE"),
        (
            {24: "We are turning right. We are closing on a car."},
            "closing",
            "TURN_RIGHT, DECELERATE",
        ),
        ({47: "Motion cannot be measured here."}, "Cannot tell", "FOLLOW_LANE, DECELERATE"),
    ],
)
def test_the_decisions_follow_from_what_was_seen(seen, brake, command):
    run = run_on(seen)
    assert brake in run[8][0].text and run[50][0].text == command


def test_a_what_if_in_the_users_words_reaches_the_command():
    run = run_on({})
    assert run.override(8, "Yes: a child is in the road.")[50][0].text == "FOLLOW_LANE, DECELERATE"
    assert run.override(13, "Yes, to the left")[50][0].text == "CHANGE_LANE_LEFT, KEEP"
