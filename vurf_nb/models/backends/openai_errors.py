"""What an OpenAI-compatible server's errors mean, and the way out of each."""

import re
from typing import Any

from vurf_nb.errors import ModelError

_SPENT = r"insufficient_quota|current quota|billing"
_TOO_LONG = r"context.(size|length|window)|maximum (model )?length|prompt is too long"
_IMAGES = r"image|multi-?modal|(?<![\w-])vision"
_NO_MODEL = r"model.*(not found|not exist|not served)|(unknown|invalid|no such) model|pinned to"
_ADVICE = [  # Status, what the server said, and the way out. The first that fits is given.
    ("401", "", "Check the key: the setting api_key (for OpenAI's own, or OPENAI_API_KEY)."),
    ("403", "", "Check that the key may use this model."),
    ("3..", "", "Redirects are not followed. Set base_url to the final address."),
    ("429", _SPENT, "The account has no quota left."),
    ("429", "", "Wait, lower the setting concurrency, or raise retries."),
    ("...", _TOO_LONG, "Raise the server's context size, or lower vqa_frames or shots."),
    ("...", _NO_MODEL, "Check the name after openai: (Ollama: run `ollama pull NAME`)."),
    ("40[45]", "", "Check base_url, which usually ends in /v1, and the model's name."),
    ("...", _IMAGES, "Set vlm to a model that takes images, and check how it is served."),
    ("...", "", "Check the model's name, and the server's log."),
]


class Unanswered(ModelError):
    """The server could not be reached, or did not reply in time."""

    may_pass = True
    wait_s = 0.0


class Rejection(ModelError):
    """The server answered with an error. `said` is its own message, without the key."""

    status = 0
    said = ""
    wait_s = 0.0

    @classmethod
    def of(cls, url: str, status: int, said: str, retry_after: str) -> "Rejection":
        said = " ".join(said.split())[:400].rstrip(".")
        advice = next(
            advice
            for statuses, words, advice in _ADVICE
            if re.fullmatch(statuses, str(status)) and re.search(words, said, re.I)
        )
        quoted = f": {said}" if said else ""
        rejection = cls(f"The server at {url} answered {status}{quoted}. {advice}")
        rejection.status, rejection.said = status, said
        if re.fullmatch(r"\d+(\.\d+)?", retry_after):
            rejection.wait_s = float(retry_after)
        return rejection

    @property
    def about_length(self) -> bool:
        return bool(re.search(_TOO_LONG, self.said, re.I))

    @property
    def about_images(self) -> bool:
        return self.status == 413 or bool(re.search(_IMAGES, self.said, re.I))

    @property
    def may_pass(self) -> bool:
        if self.status == 429:
            return not re.search(_SPENT, self.said, re.I)
        # Ollama and llama.cpp answer 500 to images that they will never take.
        final = self.status == 500 and self.about_images and "support" in self.said
        return self.status == 408 or (self.status >= 500 and not final)


def error_text(body: Any) -> str:
    """The words in an error, wherever this kind of server puts them."""
    if isinstance(body, list):
        return "; ".join(map(error_text, body))
    if not isinstance(body, dict):
        return re.sub(r"<[^<>]*>", " ", str(body or ""))
    inner = next((body[k] for k in ("error", "message", "detail", "msg") if body.get(k)), "")
    text, where = error_text(inner), body.get("param") or body.get("loc")
    return f"{text} ({where})" if where and str(where) not in text else text
