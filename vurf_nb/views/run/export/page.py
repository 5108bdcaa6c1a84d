"""A run as one HTML file, with its videos and scripts inside."""

import json
from pathlib import Path
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.media.encoding.preview import preview
from vurf_nb.media.video import Video
from vurf_nb.runtime.record import Run
from vurf_nb.settings import current
from vurf_nb.support.events import progress
from vurf_nb.support.outputs import checked_output, write_output
from vurf_nb.support.redaction import redacted
from vurf_nb.views.assets import script, styles
from vurf_nb.views.markup import Html, tag
from vurf_nb.views.run.export.sharing import for_sharing
from vurf_nb.views.run.render import run_content
from vurf_nb.views.run.sections.pictures import data_uri

SUFFIXES = (".html", ".htm")
LIVE_CSS: tuple[str, ...] = ("run/run.css", "run/events.css", "run/viewer.css", "run/measuring.css")

_POLICY = "default-src 'none'; img-src data:; media-src data: blob:; {}".format(
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)


def playable(video: Video) -> bytes:
    """The MP4 that a player gets, in the widget and in the page."""
    return preview(video, current().store, max_bytes=4_000_000, max_side=640).data


def write(run: Run, path: str | Path, include_source: bool = False) -> None:
    checked_output(path, SUFFIXES, run.input_files)
    content = run_content(for_sharing(run, include_source))
    media = {}
    for done, (key, video) in enumerate(content.clips.items()):
        progress("Making the page", done, len(content.clips))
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
        tag("main.vurf", content.data["html"]),
        _json_script(content.data | {"html": None, "media": media}),
        tag("script", Html(script("run/page.js")), type="module"),
    )
    document = f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"
    write_output(path, document, SUFFIXES, run.input_files)


def _embedded(video: Video) -> dict[str, str]:
    try:
        return {"url": data_uri(playable(video), "video/mp4")}
    except VurfError as error:
        return {"error": redacted(str(error))}


def _json_script(data: Any) -> Html:
    # Escaped, so that no text in it can end the element.
    text = json.dumps(data).replace("<", "\\u003c")
    return tag("script", Html(text), type="application/json", id="content")
