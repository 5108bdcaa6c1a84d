"""Reading a chat completion: the answer apart from any reasoning, and its probabilities."""

import math
import re
from dataclasses import dataclass
from typing import Any

from vurf_nb.errors import ContentFilterError, ModelError
from vurf_nb.models.chat import Reply

# Chat templates often write the opening tag themselves, so a reply may hold only the closing one.
_THOUGHT = re.compile(r"\A.*(?:</think(?:ing)?>|\[/THINK\])", re.S)
_UNFINISHED_THOUGHT = re.compile(r"\A\s*(?:<think(?:ing)?>|\[THINK\]).*", re.S)
# Such a reply, cut off before that tag, can be told only by how reasoning tends to begin.
_MUSING = re.compile(r"(okay|alright|got it|hmm|so),|let me|let's|we need|the user|thinking", re.I)
_FILTERED = re.compile(r"content.?filter|safety|prohibited_content|sensitive", re.I)
_DECORATION = " \n\t*()[].:,!\"'`"


@dataclass(frozen=True)
class Completion:
    reply: Reply
    reasoned: bool
    notes: tuple[str, ...]


def read_completion(document: Any, choices: tuple[str, ...], url: str) -> Completion:
    """`choices` are those of a `OneOf`, if there is one."""
    try:
        choice = document["choices"][0]
        # What text came before the filter struck is no answer. Gemini sends no message at all.
        if _FILTERED.match(str(choice.get("finish_reason"))):
            raise ContentFilterError(
                f"The content filter of the server at {url} withheld the reply. "
                "Reword the request, or use another model."
            )
        return _read(choice, document.get("usage") or {}, choices)
    except (LookupError, TypeError, AttributeError, ValueError):
        raise ModelError(
            f"The server at {url} did not send a chat completion. "
            "Check base_url, which usually ends in /v1."
        ) from None


def _read(choice: dict[str, Any], usage: dict[str, Any], choices: tuple[str, ...]) -> Completion:
    finish = choice.get("finish_reason")
    # Gemini sends no message when reasoning took every token.
    message = (choice.get("message") or {}) if finish == "length" else choice["message"]
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    text = _UNFINISHED_THOUGHT.sub("", _THOUGHT.sub("", content)).strip()
    apart = message.get("reasoning_content") or message.get("reasoning")
    unseen = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    prompt, written, total = (
        int(usage.get(f"{part}_tokens") or 0) for part in ("prompt", "completion", "total")
    )
    unseen = unseen or 0 < prompt + written < total  # Gemini counts reasoning only in the total.
    truncated = finish == "length"
    undecided = choices and not _opens_with(choices, text)
    cut_short = truncated and (not text or undecided or _MUSING.match(text))
    reasoned = bool(apart or unseen or cut_short or text != content.strip())
    reply = Reply(
        text,
        truncated,
        _probabilities((choice.get("logprobs") or {}).get("content") or [], text, choices),
        prompt,
        written,
    )
    notes = () if text else (_why_empty(message, finish, reasoned),)
    return Completion(reply, reasoned, notes)


def _why_empty(message: dict[str, Any], finish: str | None, reasoned: bool) -> str:
    if message.get("refusal"):
        return f"The model refused: {message['refusal']}"
    if finish == "length":
        return "The model reached the token limit while reasoning. Use one that reasons less."
    if reasoned:
        return "The reply held reasoning and no answer. Check the server's reasoning parser."
    return "The server sent an empty reply."


def _probabilities(
    tokens: list[dict[str, Any]], text: str, choices: tuple[str, ...]
) -> tuple[float, ...] | None:
    """From the rivals of the answer's first token. None unless that token settles the choice."""
    first = _first_token(tokens, text)
    if first is None or not _opens_with(choices, text):
        return None
    if len(_begun_by(first["token"], choices)) != 1:
        return None
    masses = [0.0] * len(choices)
    for rival in first.get("top_logprobs") or []:
        if len(begun := _begun_by(rival["token"], choices)) == 1:
            logprob = rival["logprob"]  # JSON has no minus infinity, so it may come as null.
            masses[begun[0]] += 0.0 if logprob is None else math.exp(min(0.0, logprob))
    return tuple(mass / sum(masses) for mass in masses) if sum(masses) else None


def _opens_with(choices: tuple[str, ...], text: str) -> bool:
    return _bare(re.split(r"[.:)\n]", text.strip(_DECORATION))[0]) in map(_bare, choices)


def _first_token(tokens: list[dict[str, Any]], text: str) -> dict[str, Any] | None:
    """Reasoning may come before the answer's tokens, so the answer is sought from the end."""
    written = "".join(token["token"] for token in tokens)
    start = written.rfind(text.strip(_DECORATION))
    for token in tokens if start >= 0 else ():
        start -= len(token["token"])
        if start < 0:
            return token
    return None


def _begun_by(token: str, choices: tuple[str, ...]) -> list[int]:
    start = _bare(token)
    return [i for i, choice in enumerate(choices) if start and _bare(choice).startswith(start)]


def _bare(text: str) -> str:
    return text.strip(_DECORATION).casefold()
