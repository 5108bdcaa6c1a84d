"""The platforms on which the `local` extra can be installed.

scripts/environment.py runs this file before anything is installed: use the standard library only.
"""

import platform

NEWEST_PYTHON = (3, 14)
LOCAL_PLATFORMS = (
    "Local models need Python 3.11 to 3.14 on Linux (x86-64 or ARM64, with glibc 2.28 or later), "
    "Windows (x86-64) or macOS 14 or later (Apple silicon)."
)


def obstacle_to_local_models() -> str:
    """What about this machine lies outside `LOCAL_PLATFORMS`; empty if nothing does."""
    system, processor = platform.system(), platform.machine().lower()
    if system == "Linux" and processor in ("x86_64", "aarch64"):
        library, version = platform.libc_ver()
        if library != "glibc" or _numbers(version) < (2, 28):
            return f"This Linux has {f'{library} {version}' if library else 'no glibc'}."
    elif (system, processor) == ("Darwin", "arm64"):
        if _numbers(version := platform.mac_ver()[0]) < (14,):
            return f"This is macOS {version}."
    elif (system, processor) == ("Darwin", "x86_64"):
        return "This Python is built for Intel Macs. On Apple silicon, install an arm64 Python."
    # Windows on ARM reports its own processor even to an x86-64 Python, which does work there.
    elif system != "Windows" or "AMD64" not in platform.python_compiler():
        return f"This is {system} on {processor}."
    if _numbers(version := platform.python_version()) > NEWEST_PYTHON:
        return f"This is Python {version}."
    return ""


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".")[:2] if part.isdecimal())
