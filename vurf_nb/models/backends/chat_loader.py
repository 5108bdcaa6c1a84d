"""From a chat model's name to its back end."""

from collections.abc import Sequence

from vurf_nb.errors import SettingsError
from vurf_nb.models.backends.hub import parameter_count
from vurf_nb.models.backends.int8 import smolvlm
from vurf_nb.models.backends.int8.choice import takes_int8
from vurf_nb.models.backends.torch_runtime import local_identity
from vurf_nb.models.backends.transformers_chat import TransformersChat
from vurf_nb.models.chat import ChatModel, Constraint, Message, Reply
from vurf_nb.settings import Settings

REMOTE_PREFIX = "openai:"


def load_vlm(name: str, settings: Settings) -> ChatModel:
    return _load(name, settings.base_url, settings.api_key, settings)


def load_planner(name: str, settings: Settings) -> ChatModel:
    if settings.planner_base_url:  # Another server is never sent the first one's key.
        return _load(name, settings.planner_base_url, settings.planner_api_key, settings)
    return _load(name, settings.base_url, settings.planner_api_key or settings.api_key, settings)


def _load(name: str, base_url: str, api_key: str, settings: Settings) -> ChatModel:
    if not name.removeprefix(REMOTE_PREFIX):
        raise SettingsError("No model is named. Set vlm or planner to a name, or openai:NAME.")
    if not name.startswith(REMOTE_PREFIX):
        return LocalChat(name, settings)
    from vurf_nb.models.backends.openai_chat import OpenAIChat

    return OpenAIChat(name.removeprefix(REMOTE_PREFIX), base_url, api_key, settings)


class LocalChat:
    """Picks the tuned or the plain path only when asked: that may need a download."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.identity, self._settings = name, local_identity(name, settings), settings

    @property
    def parameter_count(self) -> int:
        return parameter_count(self.name)

    def chat(
        self, messages: Sequence[Message], *, max_tokens: int, constraint: Constraint | None = None
    ) -> Reply:
        return self._path().chat(messages, max_tokens=max_tokens, constraint=constraint)

    def log_likelihoods(self, prompt: str, replies: Sequence[str]) -> list[float]:
        return self._path().log_likelihoods(prompt, replies)

    def _path(self) -> smolvlm.Int8SmolVLM | TransformersChat:
        tuned = takes_int8(self.name, self._settings, smolvlm.supports)
        return (smolvlm.Int8SmolVLM if tuned else TransformersChat)(self.name, self._settings)
