"""Which server each chat model is on, and the rule that a key goes only where it was set for."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from vurf_nb.errors import SettingsError
from vurf_nb.settings.fields import Settings

OPENAI_URL = "https://api.openai.com/v1"
REMOTE_PREFIX = "openai:"

FIRST_ADDRESS = "_first_address"
"""A layer's note of the first base_url typed into it, which a lone VURF_API_KEY is for."""

_ADDRESS_SETTING = {"api_key": "base_url", "planner_api_key": "planner_base_url"}


class Bound(str):
    """A key or a planner's name, with the address that it was set for.

    The address is part of the value, so it survives any merging, copying or pickling of settings.
    """

    address: str

    @classmethod
    def to(cls, base_url: str, value: str) -> "Bound":
        bound = cls(value.strip())
        bound.address = api_root(base_url)
        return bound


@dataclass(frozen=True)
class Endpoint:
    """Where a model's requests go. `withheld` says why a key that is set does not go with them."""

    base_url: str
    key: str = field(default="", repr=False)
    withheld: str = ""


def api_root(base_url: str) -> str:
    return base_url.strip().rstrip("/").removesuffix("/chat/completions") or OPENAI_URL


def is_remote(model: object) -> bool:
    return isinstance(model, str) and model.startswith(REMOTE_PREFIX)


def vlm_endpoint(settings: Settings) -> Endpoint:
    return _endpoint(settings.base_url, settings, "api_key")


def planner_endpoint(settings: Settings) -> Endpoint:
    if own := settings.planner_base_url or getattr(settings.planner, "address", ""):
        return _endpoint(own, settings, "planner_api_key")
    endpoint = _endpoint(settings.base_url, settings, "planner_api_key")
    if endpoint.withheld and is_remote(settings.planner):
        raise SettingsError(
            "The planner has a key of its own but no address, so it would be sent to base_url, "
            "which planner_api_key was not set for. Set planner_base_url and planner_api_key "
            f"together. OpenAI's own address is {OPENAI_URL}."
        )
    return endpoint if endpoint.key else vlm_endpoint(settings)


def with_keys_bound(layer: Mapping[str, Any]) -> dict[str, Any]:
    """A key with no address yet is for the one in its own layer, or else for OpenAI's."""
    return dict(layer) | {
        name: Bound.to(str(layer.get(address) or ""), layer[name])
        for name, address in _ADDRESS_SETTING.items()
        if _is_unbound(layer.get(name))
    }


def with_lone_key_bound(
    environment: Mapping[str, Any], layers: Iterable[Mapping[str, Any]]
) -> dict[str, Any]:
    """VURF_API_KEY without VURF_BASE_URL is for the first address that the user typed."""
    typed = next((layer[FIRST_ADDRESS] for layer in layers if FIRST_ADDRESS in layer), "")
    if "base_url" in environment or "api_key" not in environment:
        return dict(environment)
    return {**environment, "api_key": Bound.to(str(typed), environment["api_key"])}


def keys_now_in_use(layer: Mapping[str, Any], settings: Settings) -> dict[str, Bound]:
    """A layer's new keys, bound to the addresses in force. With no server chosen yet, they wait."""
    models = {"api_key": (settings.vlm, settings.planner), "planner_api_key": (settings.planner,)}
    return {
        name: Bound.to(getattr(settings, address), layer[name])
        for name, address in _ADDRESS_SETTING.items()
        if _is_unbound(layer.get(name))
        and (getattr(settings, address) or any(map(is_remote, models[name])))
    }


def planner_left_behind(before: Settings, after: Settings) -> dict[str, Any]:
    """What keeps a planner, and its key, where it is when `vlm` moves to another server."""
    address = api_root(before.base_url)
    vlm_moved = after.vlm != before.vlm and api_root(after.base_url) != address
    placed = before.planner_base_url or after.planner_base_url or isinstance(after.planner, Bound)
    if placed or not (vlm_moved and is_remote(before.planner) and after.planner == before.planner):
        return {}
    key, openai_key = vlm_endpoint(before).key, os.environ.get("OPENAI_API_KEY")
    if not (before.base_url or key or before.planner_api_key or openai_key):
        return {}  # It had no server yet.
    kept: dict[str, Any] = {"planner": Bound.to(address, before.planner)}
    if key and key == vlm_endpoint(after).key:  # A lone VURF_API_KEY must not serve both.
        if before.planner_api_key or (address == OPENAI_URL and openai_key):
            return kept
        kept[FIRST_ADDRESS] = address
    if key and not after.planner_api_key:
        kept["planner_api_key"] = Bound.to(address, key)
    return kept


def _is_unbound(key: Any) -> bool:
    return isinstance(key, str) and bool(key.strip()) and not isinstance(key, Bound)


def _endpoint(base_url: str, settings: Settings, name: str) -> Endpoint:
    key, address = getattr(settings, name), _ADDRESS_SETTING[name]
    if not isinstance(key, Bound) or key.address == api_root(base_url):
        return Endpoint(base_url, key)
    # The other address is not quoted: it has not been checked, and may hold a password.
    other = "OpenAI's own server" if key.address == OPENAI_URL else "another address"
    return Endpoint(
        base_url,
        withheld=f"The {name} was not sent, because it was set for {other}. Set {address} and "
        f"{name} together: in one call, in one file, or as VURF_{address.upper()} and "
        f"VURF_{name.upper()}.",
    )
