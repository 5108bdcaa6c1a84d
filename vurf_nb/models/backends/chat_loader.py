"""Chooses the back end for a chat model's name: a server, or this machine."""

from collections.abc import Sequence

from vurf_nb.errors import SettingsError
from vurf_nb.models.backends.local.adapter import fits_adapter
from vurf_nb.models.backends.local.hub import parameter_count
from vurf_nb.models.backends.local.int8 import smolvlm
from vurf_nb.models.backends.local.int8.choice import takes_int8
from vurf_nb.models.backends.local.torch_runtime import local_identity
from vurf_nb.models.backends.local.transformers_chat import TransformersChat
from vurf_nb.models.chat import ChatModel, Constraint, Message, Reply
from vurf_nb.settings import Settings
from vurf_nb.settings.servers import Endpoint, is_remote, planner_endpoint, vlm_endpoint


def load_vlm(name: str, settings: Settings) -> ChatModel:
    return _load(name, vlm_endpoint(settings), settings)


def load_planner(name: str, settings: Settings) -> ChatModel:
    return _load(name, planner_endpoint(settings), settings)


def _load(name: str, endpoint: Endpoint, settings: Settings) -> ChatModel:
    if not name:
        raise SettingsError("No model is named. Set vlm or planner to a name, or openai:NAME.")
    if not is_remote(name):
        return LocalChat(name, settings)
    from vurf_nb.models.backends.openai.chat import OpenAIChat

    return OpenAIChat(name, endpoint, settings)


class LocalChat:
    """Chooses between int8 and plain transformers only when called: that may need a download."""

    def __init__(self, name: str, settings: Settings, adapted: bool = False) -> None:
        self._adapted = adapted
        self.name, self.identity, self._settings = name, local_identity(name, settings), settings

    @property
    def parameter_count(self) -> int:
        return parameter_count(self.name)

    def trained_planner(self) -> "LocalChat | None":
        return LocalChat(self.name, self._settings, True) if fits_adapter(self.name) else None

    def chat(
        self, messages: Sequence[Message], *, max_tokens: int, constraint: Constraint | None = None
    ) -> Reply:
        return self._path().chat(messages, max_tokens=max_tokens, constraint=constraint)

    def log_likelihoods(self, prompt: str, replies: Sequence[str]) -> list[float]:
        return self._path().log_likelihoods(prompt, replies)

    def _path(self) -> smolvlm.Int8SmolVLM | TransformersChat:
        int8 = takes_int8(self.name, self._settings, smolvlm.supports)
        path = smolvlm.Int8SmolVLM if int8 else TransformersChat
        return path(self.name, self._settings, self._adapted)
