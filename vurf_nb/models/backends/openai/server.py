"""Reaching an OpenAI-compatible server: its address, its key, time-outs and retries."""

import json
import os
import random
import re
import time
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from vurf_nb.errors import ContentFilterError, ModelError, SettingsError
from vurf_nb.models.backends.openai.errors import Rejection, Unanswered, error_codes, error_text
from vurf_nb.settings.servers import OPENAI_URL, Endpoint, api_root
from vurf_nb.support.events import progress

MAX_REPLY_BYTES = 64 << 20
MAX_WAIT_S = 65.0  # A limit on requests a minute lifts within this.
FIRST_WAIT_S = 0.5

_SHORTEST_REAL_KEY = 12
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_PLAIN_HEADERS = re.compile(
    r"host|accept(-encoding)?|connection|content-(type|length)|user-agent|x-stainless-.*"
)


class Server:
    """OPENAI_API_KEY and the other OPENAI_* variables are used for OpenAI's own address alone."""

    def __init__(self, endpoint: Endpoint, timeout_s: float, retries: int) -> None:
        self.url, self._endpoint = _checked_url(api_root(endpoint.base_url)), endpoint
        self.is_openai = self.url == OPENAI_URL
        # With OPENAI_BASE_URL, those variables were set for the server that it names.
        self._diverted = api_root(os.environ.get("OPENAI_BASE_URL", "")) != OPENAI_URL
        self._reads_environment = self.is_openai and not self._diverted
        ambient = os.environ.get("OPENAI_API_KEY", "") if self._reads_environment else ""
        self._key = str(endpoint.key or ambient).strip()
        self._timeout_s, self._retries = timeout_s, retries

    def post(self, body: dict[str, Any]) -> Any:
        """The server's JSON for one chat request."""
        tries = 0
        while True:
            tries += 1
            try:
                return self._post_once(body)
            except (Rejection, Unanswered) as failure:
                if not failure.may_pass or tries > self._retries or failure.wait_s > MAX_WAIT_S:
                    if failure.wait_s > MAX_WAIT_S:
                        failure.args = (f"{failure} It asks for a wait of {failure.wait_s:.0f} s.",)
                    if tries > 1:
                        failure.args = (f"{failure} Tried {tries} times.",)
                    raise failure from None  # What lies beneath may quote the key.
                backoff_s = FIRST_WAIT_S * 2 ** min(tries - 1, 5) * random.uniform(0.75, 1)
                progress(f"Trying {self.url} again", tries, self._retries + 1)
                time.sleep(max(failure.wait_s, backoff_s))

    def client(self) -> Any:
        """The `openai` client. Making it sends nothing."""
        if self.is_openai and self._diverted and not (self._endpoint.base_url and self._key):
            raise SettingsError(
                "OPENAI_BASE_URL is set, and vurf_nb does not follow it. To use that server, set "
                "base_url (VURF_BASE_URL) and api_key. To use OpenAI's own, unset it."
            )
        if self.is_openai and not self._key:
            raise SettingsError(
                "Set OPENAI_API_KEY to use OpenAI, or base_url for another server. "
                f"{self._endpoint.withheld}".strip()
            )
        if not re.fullmatch(r"[ -~]*", self._key):
            raise SettingsError("The API key holds a character that no key has. Copy it again.")
        return _client(self.url, self._key, self._reads_environment)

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
        if len(self._key) >= _SHORTEST_REAL_KEY:  # "EMPTY" or "1" may well be part of an answer.
            text = text.replace(self._key, "[key]")
        try:
            document = json.loads(text)
        except (ValueError, RecursionError):
            return None
        if isinstance(document, dict) and document.get("error"):  # Some gateways send these as 200.
            raise self._rejection(502, document, {})
        return document

    def _unanswered(self, error: Exception) -> Unanswered:
        if "Timeout" in type(error).__name__:
            return Unanswered(
                f"The server at {self.url} did not reply within {self._timeout_s:g} s. "
                "Check it, or raise the setting timeout_s."
            )
        cause = self._redacted(str(error.__cause__ or error))
        return Unanswered(
            f"Cannot reach the server at {self.url} ({cause}). Start it, or check base_url."
        )

    def _rejection(self, status: int, body: Any, headers: Any) -> ModelError:
        said, codes = self._redacted(error_text(body)), error_codes(body)
        rejection = Rejection.of(self.url, status, said, codes, headers.get("retry-after", ""))
        if rejection.about_content:
            return ContentFilterError(str(rejection))
        if self._endpoint.withheld and not self._key and rejection.about_key:
            rejection.args = (f"{rejection} {self._endpoint.withheld}",)
        return rejection

    def _redacted(self, text: str) -> str:
        """Also drops the ends of a key, which OpenAI quotes round a row of stars."""
        text = re.sub(r"\bsk-[\w-]*\*{3,}[\w-]*", "[key]", text)
        whole_key = rf"(?<![A-Za-z0-9]){re.escape(self._key)}(?![A-Za-z0-9])"
        return re.sub(whole_key, "[key]", text) if self._key else text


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
    return base_url


@lru_cache(maxsize=8)
def _client(url: str, key: str, reads_environment: bool) -> Any:
    import openai

    def send_only_our_headers(request: Any) -> None:
        # The package adds OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and the like, whatever the server.
        if not reads_environment:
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
