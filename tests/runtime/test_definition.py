from typing import Annotated, Literal

import pytest

import vurf_nb as vurf
from vurf_nb.models.chat import VisionLanguageModel
from vurf_nb.runtime import registry
from vurf_nb.runtime.definition import define


def test_hints_become_the_signature_and_models_stay_out_of_it():
    def shade(
        video: vurf.Video,
        model: VisionLanguageModel,
        amount: Annotated[float, vurf.Range(0, 1)] = 0.5,
        side: Literal["left", "right"] | None = None,
    ) -> vurf.Video:
        """Darken one side."""

    defined = define(shade)
    video, amount, side = defined.signature.parameters
    assert (defined.signature.name, defined.signature.returns) == ("SHADE", (vurf.Video,))
    assert video.required and video.types == (vurf.Video,)
    assert (amount.default, amount.bounds) == (0.5, vurf.Range(0, 1))
    assert (side.types, side.choices) == ((str,), ("left", "right"))
    assert defined.models == {"model": VisionLanguageModel}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(x: int) -> int: pass", "docstring"),
        ("def f(x) -> int: 'Doc.'", "x of F needs a type hint"),
        ("def f(x: int): 'Doc.'", "return type"),
        ("def f(*x: int) -> int: 'Doc.'", "plain named arguments"),
        ("def f(x: 'Nowhere') -> int: 'Doc.'", "Nowhere"),
    ],
)
def test_a_gap_is_refused_at_definition(source, message):
    exec(source, space := {})  # noqa: S102
    with pytest.raises(vurf.VurfError, match=message):
        vurf.module(space["f"])


def test_a_new_module_is_known_to_the_checker_at_once_and_stays_callable():
    assert vurf.check("A=DOUBLE(x=2)")

    @vurf.module
    def double(x: int) -> int:
        """Twice x."""
        return 2 * x

    assert vurf.check("A=DOUBLE(x=2)") == []
    assert double(4) == 8


def test_plug_ins_load_from_entry_points_and_a_broken_one_is_reported(tmp_path, monkeypatch):
    (tmp_path / "good_plug.py").write_text(
        "import vurf_nb\n@vurf_nb.module\ndef seven() -> int:\n    'Seven.'\n    return 7\n"
    )
    (info := tmp_path / "plug-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: plug\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[vurf_nb.modules]\nbad = absent\ngood = good_plug\n")
    monkeypatch.syspath_prepend(tmp_path)
    registry._load_plugins.cache_clear()
    with pytest.warns(vurf.VurfWarning, match="plug-in bad was skipped"):
        assert vurf.check("A=SEVEN()") == []
