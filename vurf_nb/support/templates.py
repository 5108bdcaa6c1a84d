"""The prompt templates in `prompts/`."""

from functools import cache
from string import Template

from vurf_nb.support.resources import shipped
from vurf_nb.support.text_files import read_text


def render(template: str, /, **values: object) -> str:
    """`prompts/<template>.txt` with each `$name` filled in once: values are never expanded."""
    return _load(template).substitute(values)


@cache
def _load(name: str) -> Template:
    return Template(read_text(shipped("prompts", f"{name}.txt"), "prompt template").strip())
