"""Keeping an output small enough to be saved in a notebook."""

from dataclasses import dataclass

from vurf_nb.views.markup import Html


@dataclass
class Budget:
    """Parts are taken in order of importance, and those that no longer fit are left out."""

    bytes_left: int
    max_steps: int
    exceeded: bool = False

    @classmethod
    def for_notebook(cls) -> "Budget":
        return cls(bytes_left=190_000, max_steps=40)

    @classmethod
    def for_screen(cls) -> "Budget":
        return cls(bytes_left=5_000_000, max_steps=500)

    def take(self, markup: Html) -> Html:
        size = len(markup.encode(errors="replace"))
        if size > self.bytes_left:
            self.exceeded = True
            return Html()
        self.bytes_left -= size
        return markup
