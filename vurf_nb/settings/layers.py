"""Settings from arguments, then `%config`, then `VURF_*`, then a TOML file, then defaults."""

import math
import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import Field, fields
from typing import Any

from vurf_nb.errors import SettingsError
from vurf_nb.settings.fields import Settings
from vurf_nb.support.paths import expand
from vurf_nb.support.resources import shipped
from vurf_nb.support.text_files import read_text
from vurf_nb.support.wording import suggest

FORMAT_VERSION = 1

notebook_layer: dict[str, Any] = {}
"""What `%config` has set. Its key `config` names a profile, as `VURF_CONFIG` does."""

_FIELDS = {field.name: field for field in fields(Settings)}
_BOOLEANS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("0", "false", "no", "off"), False
)
_active: ContextVar[Settings | None] = ContextVar("settings", default=None)


def resolve(**arguments: Any) -> Settings:
    """The settings in force now. The argument `config` names a profile or a TOML file."""
    environment = {
        name: value
        for name in (*_FIELDS, "config")
        if (value := os.environ.get(f"VURF_{name.upper()}"))
    }
    chosen = environment | notebook_layer | {k: v for k, v in arguments.items() if v is not None}
    profile = chosen.pop("config", None)
    return Settings(**(_read_profile(str(profile)) if profile else {}) | validated(chosen))


def current() -> Settings:
    """The settings of the session that is running, or else the default ones."""
    return _active.get() or resolve()


@contextmanager
def activate(settings: Settings) -> Iterator[None]:
    token = _active.set(settings)
    try:
        yield
    finally:
        _active.reset(token)


def validated(values: Mapping[str, Any], where: str = "") -> dict[str, Any]:
    """`values`, each as its setting's type."""
    for name in values:
        if name not in _FIELDS:
            raise SettingsError(f"{where}There is no setting {name!r}. {suggest(name, _FIELDS)}")
    return {name: _convert(_FIELDS[name], value, where) for name, value in values.items()}


def _convert(field: Field[Any], value: Any, where: str) -> Any:
    def refusal(wanted: str) -> SettingsError:
        given = type(value).__name__ if field.metadata.get("secret") else repr(value)
        return SettingsError(f"{where}The setting {field.name} must be {wanted}, not {given}.")

    kind: Any = type(field.default)
    rules = field.metadata
    if kind is str and not isinstance(value, str | os.PathLike):
        if rules.get("model") and not isinstance(value, int | float | list | dict):
            return value
        raise refusal("text")
    text = str(value).strip()
    if kind is bool:
        if text.lower() not in _BOOLEANS:
            raise refusal("true or false")
        return _BOOLEANS[text.lower()]
    if "choices" in rules:
        if text.lower() not in rules["choices"]:
            raise refusal(f"one of {', '.join(rules['choices'])}")
        return text.lower()
    if kind is str:
        return text
    wanted = f"{'a whole' if kind is int else 'a'} number from {rules['least']} up"
    try:
        number = float(text)
    except ValueError:
        raise refusal(wanted) from None
    if not math.isfinite(number) or number < rules["least"] or kind(number) != number:
        raise refusal(wanted)
    return kind(number)


def _read_profile(name: str) -> dict[str, Any]:
    profiles = {path.stem: path for path in sorted(shipped("configs").glob("*.toml"))}
    path = profiles.get(name.lower(), expand(name))
    if not path.is_file():
        raise SettingsError(f"{name!r} is no settings file or profile. {suggest(name, profiles)}")
    try:
        table = tomllib.loads(read_text(path, "settings file"))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path} is not valid TOML: {error}.") from error
    values = {key.strip().lower().replace("-", "_"): value for key, value in table.items()}
    version = str(values.pop("version", FORMAT_VERSION)).strip().removesuffix(".0")
    if not version.isdecimal():
        raise SettingsError(f"{path}: version must be a whole number, not {version!r}.")
    if int(version) > FORMAT_VERSION:
        raise SettingsError(f"{path} is in a format newer than version 1. Upgrade vurf_nb.")
    return validated(values, f"{path}: ")
