"""The settings as traits, so that `%config Vurf.vqa_frames = 4` works."""

from dataclasses import fields
from typing import Any

from traitlets import TraitType
from traitlets.config import Config, Configurable

from vurf_nb.errors import SettingsError
from vurf_nb.settings import Settings, notebook_layer, resolve

_SECRETS = {field.name for field in fields(Settings) if field.metadata.get("secret")}


class _Setting(TraitType[Any, Any]):
    """Holds no value: it reads the one in force, and writes to the notebook's layer."""

    def get(self, obj: Any, cls: Any = None) -> Any:
        if self.name == "config":
            return notebook_layer.get("config", "")
        value = getattr(resolve(), str(self.name))
        return "(hidden)" if value and self.name in _SECRETS else value

    def set(self, obj: Any, value: Any) -> None:
        _change({str(self.name): value})


class _Settings(Configurable):
    def __init__(self, config: Config) -> None:
        # Configurable's own start would take `config`, our name for a profile, as its Config.
        self.update_config(config)

    def update_config(self, config: Config) -> None:
        _change(dict(config.get("Vurf", {})))


def _change(values: dict[str, Any]) -> None:
    """Nothing changes unless all is valid. None gives a setting back to the layers below."""
    if not values:
        return
    before = dict(notebook_layer)
    for name, value in values.items():
        notebook_layer.pop(name, None) if value is None else notebook_layer.update({name: value})
    try:
        resolve()
    except SettingsError:
        notebook_layer.clear()
        notebook_layer.update(before)
        raise


def _trait(default: Any, help: str) -> _Setting:
    # `%config Vurf` shows a trait's class as its type.
    named = type(type(default).__name__, (_Setting,), {})
    return named(default, help=help).tag(config=True)


_TRAITS = {field.name: _trait(field.default, field.metadata["help"]) for field in fields(Settings)}
_TRAITS["config"] = _trait("", "A profile, such as `openai`, or a TOML file of settings.")

Vurf = type("Vurf", (_Settings,), _TRAITS)
