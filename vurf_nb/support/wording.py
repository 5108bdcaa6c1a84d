"""Phrases that many messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` most likely misspells."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(word.casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str]) -> str:
    """ "Did you mean X?", or else the list of what is known."""
    choices = list(known)
    match = closest(word, choices)
    return f"Did you mean {match}?" if match else f"Use one of: {', '.join(choices)}."
