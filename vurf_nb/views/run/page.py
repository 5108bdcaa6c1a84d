"""A run as one HTML file, with its videos and scripts inside."""

import json
from pathlib import Path
from typing import Any

from vurf_nb.errors import DataFileError, VurfError
from vurf_nb.media.preview import preview
from vurf_nb.media.video import Video
from vurf_nb.runtime.record import Run
from vurf_nb.support.atomic import write_text
from vurf_nb.support.events import progress
from vurf_nb.views.assets import script, styles
from vurf_nb.views.markup import Html, tag
from vurf_nb.views.run.pictures import data_uri
from vurf_nb.views.run.scene import run_scene

SUFFIXES = (".html", ".htm")
LIVE_CSS = ("run/run.css", "run/viewer.css")

_POLICY = "default-src 'none'; img-src data:; media-src data: blob:; {}".format(
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)


def playable(video: Video) -> bytes:
    """The MP4 that a player gets, in the widget and in the page."""
    return preview(video, max_bytes=4_000_000, max_side=640).data


def write(run: Run, path: str | Path) -> None:
    if Path(path).suffix.lower() not in SUFFIXES:
        raise DataFileError(f"Give the page a name that ends in .html, not {path}.")
    scene = run_scene(run)
    media = {}
    for done, (key, video) in enumerate(scene.clips.items()):
        progress("Making the page", done, len(scene.clips))
        media[key] = _embedded(video)
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", run.instruction or "A VURF run"),
        tag("style", Html(styles(*LIVE_CSS, "run/page.css"))),
    )
    body = tag(
        "body",
        tag("main.vurf", scene.data["html"]),
        _json_script(scene.data | {"html": None, "media": media}),
        tag("script", Html(script("run/page.js")), type="module"),
    )
    write_text(path, f"<!doctype html>\n{tag('html', head, body, lang='en')}\n")


def _embedded(video: Video) -> dict[str, str]:
    try:
        return {"url": data_uri(playable(video), "video/mp4")}
    except VurfError as error:
        return {"error": str(error)}


def _json_script(data: Any) -> Html:
    # Escaped, so that no text in it can end the element.
    text = json.dumps(data).replace("<", "\\u003c")
    return tag("script", Html(text), type="application/json", id="scene")
