"""Google's LiteRT models, taken from the MediaPipe wheel or from a folder."""

from collections.abc import Mapping
from pathlib import Path

from vurf_nb.errors import DataFileError, ModelError
from vurf_nb.settings import Settings
from vurf_nb.support.paths import expand
from vurf_nb.support.wheels import package_files

# Later releases hold no weights. The files are the same on any machine, so one wheel serves all.
_WHEEL = ("mediapipe", "0.10.21")
_WHEEL_TAGS = ("--python-version=3.11", "--platform=manylinux_2_28_x86_64")


def model_files(
    name: str, by_name: str, members: Mapping[str, str], setting: str, settings: Settings
) -> list[Path]:
    """`name` is the value of `setting`: a folder, or `by_name` for the wheel's `members`."""
    names = [Path(member).name for member in members]
    if name == by_name:
        try:
            return package_files(
                *_WHEEL, members, settings.cache_path / "models" / name, _WHEEL_TAGS
            )
        except DataFileError as error:
            raise ModelError(
                f"{error} Or set {setting} to a folder that holds {' and '.join(names)}."
            ) from error
    paths = [expand(name) / file for file in names]
    if missing := [path.name for path in paths if not path.is_file()]:
        raise ModelError(
            f"The setting {setting} must be {by_name!r} or a folder with its files, but there is "
            f"no {' or '.join(missing)} in {name}."
        )
    return paths
