from pathlib import Path

import pytest

from vurf_nb import Session
from vurf_nb.errors import SettingsError
from vurf_nb.settings import config_file, notebook_layer, resolve
from vurf_nb.support.resources import shipped


def test_each_layer_overrides_the_one_below(tmp_path, monkeypatch):
    assert (resolve().vqa_frames, config_file()) == (8, None)
    (tmp_path / "mine.toml").write_text("vqa_frames = 2")
    monkeypatch.setenv("VURF_CONFIG", str(tmp_path / "mine.toml"))
    assert (resolve().vqa_frames, config_file()) == (2, tmp_path / "mine.toml")
    monkeypatch.setenv("VURF_VQA_FRAMES", "3")
    assert resolve().vqa_frames == 3
    notebook_layer["vqa_frames"] = 4
    session = Session()
    assert session.settings.vqa_frames == 4
    session.configure(vqa_frames=5)
    assert session.settings.vqa_frames == 5
    session.configure(vqa_frames=None)
    assert session.settings.vqa_frames == 4


@pytest.mark.parametrize("profile", sorted(p.stem for p in shipped("configs").glob("*.toml")))
def test_only_the_profiles_for_servers_choose_one(profile):
    remote = resolve(config=profile).vlm.startswith("openai:")
    assert remote == (profile in ("openai", "ollama"))


def test_a_key_in_the_environment_chooses_no_remote_model(monkeypatch):
    before = resolve()
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    assert resolve() == before


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    (file := tmp_path / "mine.toml").write_bytes(
        b'\xef\xbb\xbfVQA-Frames = "4"\r\n\r\nStatic="Yes"'
    )
    assert resolve(config=file) == resolve(vqa_frames=4, static=True)


def test_the_first_format_still_opens():
    settings = resolve(config=Path(__file__).parents[1] / "stored" / "settings_v1.toml")
    assert (settings.vlm, settings.timeout_s, settings.static) == ("openai:my-model", 30, True)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"vqa_frame": 3}, "Did you mean vqa_frames"),
        ({"vqa_frames": 0}, "from 1 up"),
        ({"vqa_frames": 2.5}, "whole number"),
        ({"timeout_s": "nan"}, "a number"),
        ({"precision": "int3"}, "one of auto"),
        ({"static": "maybe"}, "true or false"),
        ({"config": "olama"}, "Did you mean ollama"),
    ],
)
def test_a_bad_setting_is_refused_at_once(given, message):
    with pytest.raises(SettingsError, match=message):
        Session(**given)


@pytest.mark.parametrize(
    ("text", "message"), [("a = 1\nb =", "line 2|end of"), ("version = 2", "newer")]
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(SettingsError, match=message):
        resolve(config=tmp_path / "mine.toml")


def test_a_version_may_be_quoted_but_must_be_a_number(tmp_path):
    (path := tmp_path / "mine.toml").write_text('version = "1"\nshots = 5')
    assert resolve(config=path).shots == 5
    path.write_text('version = "one"')
    with pytest.raises(SettingsError, match="whole number"):
        resolve(config=path)


def test_keys_are_not_printed():
    assert "secret" not in repr(resolve(api_key="secret", planner_api_key="secret"))
