"""The gallery's widget, which plays each hit's span."""

from vurf_nb.collection.search.hits import Hits
from vurf_nb.views.markup import Html
from vurf_nb.views.run.export.page import playable
from vurf_nb.views.search.gallery import CSS
from vurf_nb.views.widget import Widget


class HitsWidget(Widget):
    entry, css = "search/widget.js", CSS

    def __init__(self, hits: Hits, gallery: Html) -> None:
        super().__init__()
        self.hits, self._gallery = hits, gallery

    def get_gallery(self) -> str:
        return self._gallery

    def get_clip(self, at: int) -> bytes:
        return playable(self.hits[at])
