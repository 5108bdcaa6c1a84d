"""Leading the user to the frames in which hiding most likely missed something."""

from vurf_nb.media.values.cover import Cover, Doubt
from vurf_nb.views.markup import Html, join, tag
from vurf_nb.views.run.depictions import marks
from vurf_nb.views.run.depictions.depiction import Depiction, Lane, depict


@depict.register
def _cover(cover: Cover) -> Depiction:
    if not cover.doubts:
        advice = "No frame stands out as a likely miss. Play the clip through before you share it."
        return Depiction(detail=tag("div.vurf-muted", advice), source=cover.source)
    lead = tag("span.vurf-muted", "Likeliest misses, to check first:")
    ticks = join(marks.tick(doubt.time_s) for doubt in cover.doubts)
    return Depiction(
        detail=tag("div.vurf-row.vurf-doubts", lead, map(_chip, cover.doubts)),
        source=cover.source,
        lanes=[Lane(ticks, "to check", "is-thin")],
    )


def _chip(doubt: Doubt) -> Html:
    text = f"{doubt.time_s:.1f} s ", tag("span.vurf-muted", doubt.reason)
    return tag("span.vurf-chip", tag("span", *text, data_seek=f"{doubt.time_s:.3f}"))
