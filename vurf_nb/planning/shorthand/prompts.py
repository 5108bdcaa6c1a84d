"""What the adapter is asked. Training uses these same functions, so a change needs retraining."""

from collections.abc import Sequence

APPROVAL = "correct"


def request(instruction: str, videos: int) -> str:
    """The instruction on one line, beginning in lower case, as its words are copied."""
    text = " ".join(instruction.replace("=>", "->").split())
    text = text.lower() if text.isupper() else text[:1].lower() + text[1:]
    return f"Videos: {text}" if videos > 1 else text


def to_write(request: str, examples: Sequence[tuple[str, str]] = ()) -> str:
    """`examples` are requests with their shorthand, the nearest last."""
    return "".join(f" {asked} => {written}\n" for asked, written in examples) + f" {request} =>"


def to_correct(request: str, shorthand: str, fault: str) -> str:
    return f" Draft: {shorthand}\n Fault: {fault}\n {request} =>"


def to_criticise(request: str, shorthand: str) -> str:
    return f" {request} => {shorthand}\n Fault:"


def to_merge(request: str, own: str, context_free: str) -> str:
    return f" {request}\n Mine: {own}\n Other: {context_free}\n Best =>"
