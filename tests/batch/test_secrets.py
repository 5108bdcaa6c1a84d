import pytest

import vurf_nb as vurf
from tests.evaluation.world import QUESTIONS, Eye, write_set
from tests.media.web import serving
from vurf_nb.batch.secrets import public_address


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("https://me:SECRET@host/SECRET/my clip.mp4?a=1 &b=SECRET", "https://host/…/my%20clip.mp4"),
        ("HTTP://host/a.mp4;SECRET#SECRET", "HTTP://host/a.mp4"),
        ("val/why? #1.mp4", "val/why? #1.mp4"),
    ],
)
def test_an_address_keeps_its_host_and_file_name(name, shown):
    assert public_address(name) == shown


def test_nothing_that_an_evaluation_leaves_holds_a_secret(session, clips, tmp_path):
    class Careless(Eye):
        def chat(self, *arguments, **more):
            if self.seen:
                raise ValueError("key-SECRET-1 is refused by https://host/v1?key=SECRET")
            return super().chat(*arguments, **more)

    session.configure(vlm=Careless(), api_key="key-SECRET-1")
    with serving(clips) as server:
        urls = [f"{server.url}/{name}.mp4?a=1;token=SECRET" for name in ("rgb", "bgr", "gone")]
        row = {"qid": 0} | {name: QUESTIONS[0][name] for name in ("question", "options", "answer")}
        rows = [row | {"video": url} for url in urls] + [
            row | {"video": "rgb", "transcript": urls[0]}
        ]
        source, left = write_set(tmp_path / "set.jsonl", rows), tmp_path / "left"
        given = {"out": left / "r.jsonl", "csv": left / "r.csv", "session": session}
        with pytest.warns(vurf.VurfWarning, match="2 questions not scored"):
            report = vurf.evaluate(source, clips, "direct", **given)
    assert [r.status for r in report.results] == ["answered", "failed", "missing", "missing"]
    texts = [file.read_text() for file in left.rglob("*.*") if file.is_file()]
    assert len(texts) == 4
    assert not [text for text in (*texts, repr(report), repr(report.results)) if "SECRET" in text]
