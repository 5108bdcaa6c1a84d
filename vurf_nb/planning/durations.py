"""Rewrites an instruction's amounts of time in seconds, since a small model cannot convert them."""

import re

from vurf_nb.support.amounts import NAMED_NUMBER, in_digits

_N = rf"(?:\d{{1,6}}(?:[.,]\d{{1,3}})?|{NAMED_NUMBER.pattern})"
_HOURS, _MINUTES = r"(?:hours?|hrs?|h(?= ?\d))", r"(?:minutes?|mins?|m(?= ?\d+ ?s))"
_SECONDS, _MILLISECONDS = r"(?:seconds?|secs?|s)", r"(?:milliseconds?|ms)"
_LONG = rf"(?:{_HOURS}|{_MINUTES})"
_UNIT = rf"(?:{_LONG}|{_MILLISECONDS}|{_SECONDS})(?![a-z/])"
_SECONDS_IN = {_HOURS: 3600, _MINUTES: 60, _MILLISECONDS: 0.001, _SECONDS: 1}
# Each brings one wording to figures with units. "Cars a minute" is a rate, and stays.
_REWORDINGS = {
    rf"(?<!and a )\bhalf (?:an? )?({_LONG})\b": r"0.5 \1",
    rf"\b(?:an? |one |(?<=first )|(?<=last ))({_LONG}) and a half\b": r"1.5 \1",
    rf"\b(than|for|over|under|least|most|after|within) an? ({_LONG})\b": r"\1 1 \2",
    r"\bminute (\d+)\b(?![.:]\d)": r"\1 minutes",
    r"(\d+ ?m ?\d+ ?s\b.{1,6}\d)m\b": r"\1 minutes",
}
_RANGE = re.compile(
    rf"\b(?P<low>{_N})(?P<to> to | ?- ?(?=\d)| and )(?={_N} ?(?P<unit>{_LONG})\b)", re.I
)
_TERM = re.compile(rf"(?P<number>{_N})(?P<half> and a half)?[ -]?(?P<unit>{_UNIT})", re.I)
_AMOUNT = re.compile(
    rf"(?<![\w.:,]){_N}(?: and a half)?[ -]?(?:{_LONG}(?:,? (?:and )?)?{_N} ?){{0,2}}{_UNIT}", re.I
)
_QUOTED = re.compile(r"""("[^"]*"|“[^”]*”|(?<!\w)'[^']*'(?!\w))""")


def in_seconds(instruction: str) -> str:
    """ "The first 1.5 minutes" becomes "The first 90 seconds". Quoted words stay."""
    pieces = _QUOTED.split(instruction)
    pieces[::2] = map(_converted, pieces[::2])
    return "".join(pieces)


def _converted(text: str) -> str:
    for wording, plain in _REWORDINGS.items():
        text = re.sub(wording, plain, text, flags=re.I)
    return _AMOUNT.sub(_total, _RANGE.sub(_with_unit, text))


def _with_unit(found: re.Match[str]) -> str:
    """In "1 to 2 minutes" the unit serves both. They are parted, so as not to be added up."""
    is_range = found["to"] != " and " or found.string[: found.start()].lower().endswith("between ")
    link = " to " if "-" in found["to"] else found["to"]
    return f"{_seconds(found['low'], found['unit']):g} seconds{link}" if is_range else found[0]


def _total(found: re.Match[str]) -> str:
    terms = list(_TERM.finditer(found[0]))
    scales = [_seconds("1", term["unit"]) for term in terms]
    if scales == [1] and not (terms[0]["half"] or "," in found[0]):
        return found[0]
    parts = [
        _seconds(term["number"], term["unit"]) + bool(term["half"]) * scale / 2
        for term, scale in zip(terms, scales, strict=True)
    ]
    if (
        len(terms) == 2
        and found.string[: found.start()].lower().endswith("between ")
        and " and " in found[0]
    ):
        return " and ".join(f"{part:g} seconds" for part in parts)
    return f"{sum(parts):g} seconds"


def _seconds(number: str, unit: str) -> float:
    figure = re.sub(r",(?=\d{3})", "", in_digits(number.lower())).replace(",", ".")
    # A unit's look-ahead for the figure that follows it is met by a stand-in.
    scale = next(s for name, s in _SECONDS_IN.items() if re.match(rf"{name}\b", f"{unit} 0s", re.I))
    return float(figure) * scale
