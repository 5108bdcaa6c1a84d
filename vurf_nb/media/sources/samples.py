"""Sample clips by name: fetched on first use, and checked by their hash."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from vurf_nb.errors import DataFileError, VideoError
from vurf_nb.support.downloads import fetch, has_hash
from vurf_nb.support.paths import expand
from vurf_nb.support.wheels import package_files
from vurf_nb.support.wording import suggest


@dataclass(frozen=True)
class Sample:
    shows: str
    seconds: float
    credit: str
    licence: str
    sha256: str
    url: str = ""
    package: str = ""
    version: str = ""
    member: str = ""


_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SAMPLES = {name: Sample(**fields) for name, fields in _LISTED.items()}


def sample_path(name: str, cache: Path, samples_dir: str) -> Path:
    """From `samples_dir` if it is there, else from the `cache` folder or the web."""
    name = name.strip().lower().removesuffix(".mp4")
    if name not in SAMPLES:
        raise VideoError(f"There is no sample {name!r}. {suggest(name, SAMPLES)}")
    sample = SAMPLES[name]
    if samples_dir:
        local = expand(samples_dir) / f"{name}.mp4"
        if local.is_file():
            return _verified(local, name)
    try:
        return _download(sample, cache / "samples" / name)
    except DataFileError as error:
        raise VideoError(
            f"The sample {name} is not on this machine. {error} Or put {name}.mp4 in a folder, and "
            "name that folder in VURF_SAMPLES_DIR."
        ) from error


def _verified(path: Path, name: str) -> Path:
    if not has_hash(path, SAMPLES[name].sha256):
        raise VideoError(f"{path} is not the sample {name}: its SHA-256 differs. Remove it.")
    return path


def _download(sample: Sample, folder: Path) -> Path:
    if sample.url:
        return fetch(sample.url, sample.sha256, folder / f"{folder.name}.mp4")
    return package_files(sample.package, sample.version, {sample.member: sample.sha256}, folder)[0]
