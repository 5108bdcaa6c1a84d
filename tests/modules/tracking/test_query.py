import pytest
from hypothesis import given
from hypothesis import strategies as st

from vurf_nb.modules.tracking.query import read_queries

CLASSES = ("person", "bicycle", "motorcycle", "car", "truck", "bus", "dog", "cat", "bowl", "cup")
CLASSES += ("traffic light", "hot dog", "orange", "handbag")


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("woman", [("person",)]),
        ("The Kids", [("person",)]),
        ("policemen's dogs", [("dog",)]),
        ("buses", [("bus",)]),
        ("vehicles", [("car", "truck", "bus", "motorcycle")]),
        ("traffic_lights", [("traffic light",)]),
        ("a hot dog", [("hot dog",)]),
        ("dog bowl", [("bowl",)]),
        ("the woman's bag", [("handbag",)]),
        ("the man with a bag and a dog", [("person",)]),
        ("an orange and white cat", [("cat",)]),
        ("cars that stop and turn", [("car",)]),
        ("cars, trucks or buses", [("car",), ("truck",), ("bus",)]),
        ("dogs and balloons", [("dog",), ()]),
        ("car door", [()]),
        ("bus stop", [()]),
        ("balloons near the car", [()]),
    ],
)
def test_classes(text, labels):
    assert [query.labels for query in read_queries(text, CLASSES)] == labels


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("people are in the video", {}),
        ("different dogs appear at the same time", {}),
        ("cyclist", {"mounts": ("bicycle",)}),
        ("people riding a motorbike", {"mounts": ("motorcycle",)}),
        ("the man in blue", {"single": True, "kind": "man", "description": "man in blue"}),
        ("parked red cars", {"motion": "still", "description": "red car"}),
        ("cars that are not moving", {"motion": "still"}),
        ("trucks drive past", {"motion": "moving"}),
        ("people who cross the street", {"motion": "crossing"}),
        ("dogs come in from the right", {"entry": "right"}),
        ("leftmost cup", {"side": "left"}),
        ("the first red car to arrive", {"single": True, "rank": 1, "description": "red car"}),
        ("last dog to appear", {"rank": -1}),
        ("second bus that turns", {"rank": 2, "unchecked": "turns"}),
        ("people in the kitchen", {"unchecked": "in the kitchen"}),
        ("cars turn left", {"unchecked": "turn left"}),
    ],
)
def test_conditions(text, conditions):
    (query,) = read_queries(text, CLASSES)
    found = {name: value for name, value in vars(query).items() if value}
    assert found == conditions | {"noun": query.noun, "labels": query.labels}


PARTS = "the a and or , 's with in on riding from left red orange man cars moving | ( é 3"


@given(st.lists(st.sampled_from(PARTS.split()), max_size=8).map(" ".join) | st.text(max_size=20))
def test_any_text_is_read(text):
    queries = read_queries(text, CLASSES)
    assert queries and all(set(query.labels) <= set(CLASSES) for query in queries)
