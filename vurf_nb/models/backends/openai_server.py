"""Reaching an OpenAI-compatible server: address, key, retries, and what each failure means."""

import json
import os
import random
import re
import time
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from vurf_nb.errors import ModelError, SettingsError
from vurf_nb.support.events import progress

OPENAI_URL = "https://api.openai.com/v1"
MAX_REPLY_BYTES = 64 << 20
MAX_WAIT_S = 30.0
FIRST_WAIT_S = 0.5

_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_PLAIN_HEADERS = re.compile(
    r"host|accept(-encoding)?|connection|content-(type|length)|user-agent|x-stainless-.*"
)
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
    ("5..", "", "See the server's log."),
    ("...", "", "Check the model's name, and the server's log."),
]


class Rejection(ModelError):
    """The server answered with an error. `said` is its own message, without the key."""

    status = 0
    said = ""
    wait_s = 0.0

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


class _Unanswered(ModelError):
    may_pass = True
    wait_s = 0.0


class Server:
    """An empty `base_url` is OpenAI's own, and only that one is given OPENAI_API_KEY."""

    def __init__(self, base_url: str, api_key: str, timeout_s: float, retries: int) -> None:
        self.is_openai = not base_url
        self.url = _checked_url(base_url) if base_url else OPENAI_URL
        self._key = api_key or ("" if base_url else os.environ.get("OPENAI_API_KEY", "").strip())
        self._timeout_s, self._retries = timeout_s, retries

    def post(self, body: dict[str, Any]) -> Any:
        """The server's JSON for one chat request."""
        tries = 0
        while True:
            tries += 1
            try:
                return self._post_once(body)
            except (Rejection, _Unanswered) as failure:
                if not failure.may_pass or tries > self._retries or failure.wait_s > MAX_WAIT_S:
                    failure.args = (
                        (f"{failure} Tried {tries} times.",) if tries > 1 else failure.args
                    )
                    raise failure from None  # What lies beneath may quote the key.
                backoff_s = FIRST_WAIT_S * 2 ** min(tries - 1, 5) * random.uniform(0.75, 1)
                progress(f"Trying {self.url} again", tries, self._retries + 1)
                time.sleep(max(failure.wait_s, backoff_s))

    def client(self) -> Any:
        """The `openai` client. Making it sends nothing."""
        elsewhere = os.environ.get("OPENAI_BASE_URL", "").rstrip("/") not in ("", OPENAI_URL)
        if self.is_openai and elsewhere:
            raise SettingsError(
                "OPENAI_BASE_URL is set, and vurf_nb does not follow it. To use that server, set "
                "base_url (VURF_BASE_URL) and api_key. To use OpenAI's own, unset it."
            )
        if self.is_openai and not self._key:
            raise SettingsError("Set OPENAI_API_KEY to use OpenAI, or base_url for another server.")
        if not re.fullmatch(r"[ -~]*", self._key):
            raise SettingsError("The API key holds a character that no key has. Copy it again.")
        return _client(self.url, self._key)

    def _post_once(self, body: dict[str, Any]) -> Any:
        completions = self.client().chat.completions.with_streaming_response
        import openai

        deadline = time.monotonic() + self._timeout_s
        try:
            with completions.create(**body, timeout=self._timeout_s) as response:
                text = _read_until(deadline, response)
        except openai.APIStatusError as error:
            raise self._rejection(error.status_code, error.body, error.response.headers) from None
        except ModelError:
            raise
        except Exception as error:  # While a body is read, the HTTP library's errors come bare.
            raise self._unanswered(error) from None
        try:
            document = json.loads(self._redacted(text))
        except (ValueError, RecursionError):
            return None
        if isinstance(document, dict) and document.get("error"):  # Some gateways send these as 200.
            raise self._rejection(502, document, {})
        return document

    def _unanswered(self, error: Exception) -> _Unanswered:
        if "Timeout" in type(error).__name__:
            return _Unanswered(
                f"The server at {self.url} did not reply within {self._timeout_s:g} s. "
                "Check it, or raise the setting timeout_s."
            )
        cause = self._redacted(str(error.__cause__ or error))
        return _Unanswered(
            f"Cannot reach the server at {self.url} ({cause}). Start it, or check base_url."
        )

    def _rejection(self, status: int, body: Any, headers: Any) -> Rejection:
        said = " ".join(self._redacted(_message(body)).split())[:400].rstrip(".")
        advice = next(
            advice
            for statuses, words, advice in _ADVICE
            if re.fullmatch(statuses, str(status)) and re.search(words, said, re.I)
        )
        quoted = f": {said}" if said else ""
        rejection = Rejection(f"The server at {self.url} answered {status}{quoted}. {advice}")
        rejection.status, rejection.said = status, said
        if re.fullmatch(r"\d+(\.\d+)?", wait := headers.get("retry-after", "")):
            rejection.wait_s = float(wait)
        return rejection

    def _redacted(self, text: str) -> str:
        """Also drops the ends of a key, which OpenAI quotes round a row of stars."""
        text = re.sub(r"\bsk-[\w-]*\*{3,}[\w-]*", "[key]", text)
        # "ollama" or "EMPTY" stands in for a key where none is needed, and is also just a word.
        return (
            text
            if re.fullmatch(r"[A-Za-z]{0,7}|.{0,5}", self._key)
            else text.replace(self._key, "[key]")
        )


def _checked_url(base_url: str) -> str:
    try:
        parts = urlsplit(base_url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    # The address is shown and recorded, so it is not quoted until it is known to hold no secret.
    if not sound or "@" in parts.netloc or parts.query:
        raise SettingsError(
            "base_url must look like http://localhost:8000/v1, with no password and no query. "
            "A key goes in the setting api_key."
        )
    return base_url.rstrip("/").removesuffix("/chat/completions")


@lru_cache(maxsize=8)
def _client(url: str, key: str) -> Any:
    import openai

    def send_only_our_headers(request: Any) -> None:
        # The package adds OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and the like, whatever the server.
        if url != OPENAI_URL:
            for name in [name for name in request.headers if not _PLAIN_HEADERS.fullmatch(name)]:
                del request.headers[name]
        if key:
            request.headers["authorization"] = f"Bearer {key}"

    http = openai.DefaultHttpxClient(
        follow_redirects=False,
        trust_env=not _LOOPBACK.fullmatch(urlsplit(url).hostname or ""),  # No proxy for loopback.
        event_hooks={"request": [send_only_our_headers]},
    )
    return openai.OpenAI(base_url=url, api_key=key or "none", max_retries=0, http_client=http)


def _read_until(deadline: float, response: Any) -> str:
    """The client's own time-out is for each read, and busy gateways send blanks for minutes."""
    received = bytearray()
    for chunk in response.iter_bytes():
        received += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(received) > MAX_REPLY_BYTES:
            raise ModelError(f"The server's reply is over {MAX_REPLY_BYTES >> 20} MB.")
    return received.decode(errors="replace")


def _message(body: Any) -> str:
    """The words in an error, wherever this kind of server puts them."""
    if isinstance(body, list):
        return "; ".join(map(_message, body))
    if not isinstance(body, dict):
        return re.sub(r"<[^>]*>", " ", str(body or ""))
    inner = next((body[k] for k in ("error", "message", "detail", "msg") if body.get(k)), "")
    text, where = _message(inner), body.get("param") or body.get("loc")
    return f"{text} ({where})" if where and str(where) not in text else text
