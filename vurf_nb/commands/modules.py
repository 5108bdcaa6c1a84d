"""`%vurf_modules` and `vurf modules`: list the modules that a program can call."""

import vurf_nb.modules  # noqa: F401 - registers the built-in modules
from vurf_nb.commands.command import Command, Option
from vurf_nb.commands.words import UsageError
from vurf_nb.language.checker import find_signature
from vurf_nb.language.signature import Signature, describe
from vurf_nb.runtime.registry import modules, signatures
from vurf_nb.support.wording import suggest
from vurf_nb.views.code import highlighted
from vurf_nb.views.display import Static, present
from vurf_nb.views.markup import Html, tag


class Modules(Command):
    """List the modules that programs can call, your own among them."""

    examples = "    %vurf_modules TRIM GROUND"
    options = (Option("names", "A module to describe in full.", "MODULE", repeats=True),)

    def run(self) -> Static:
        names = self.arguments.names
        shown = [_named(name) for name in names or sorted(signatures())]
        texts = [(signature, _about(signature, in_full=bool(names))) for signature in shown]
        plain = "\n".join(f"{describe(signature)}\n    {text}" for signature, text in texts)
        return Static(tag("div.vurf-glossary", [_entry(*pair) for pair in texts]), plain)

    def text(self, result: Static) -> str:
        return result.text

    def show(self) -> None:
        present(self.run())


def _named(word: str) -> Signature:
    if (signature := find_signature(word, signatures())) is None:
        raise UsageError(f"There is no module {word}. {suggest(word, sorted(signatures()))}")
    return signature


def _about(signature: Signature, in_full: bool) -> str:
    text = " ".join(signature.doc.split()) if in_full else signature.summary
    return f"{text} Also spelt {', '.join(signature.aliases)}." if signature.aliases else text


def _entry(signature: Signature, text: str) -> Html:
    is_users = not modules()[signature.name].built_in
    # Docstrings put names between backticks.
    parts = [tag("code", part) if at % 2 else part for at, part in enumerate(text.split("`"))]
    return tag(
        "div",
        tag("div", tag("code", highlighted(describe(signature)))),
        tag("div.vurf-muted", parts, " ", is_users and tag("span.vurf-badge.is-accent", "yours")),
    )
