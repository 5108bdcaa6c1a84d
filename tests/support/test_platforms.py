import platform

import pytest

from vurf_nb.errors import VurfError
from vurf_nb.support.extras import require

MSVC = "MSC v.1940 64 bit"


@pytest.mark.parametrize(
    ("facts", "advice"),
    [
        ({}, r"pip install"),
        ({"machine": "aarch64", "python_version": "3.14.2"}, "pip install"),
        ({"system": "Darwin", "machine": "arm64"}, "pip install"),
        ({"system": "Windows", "machine": "ARM64"}, "pip install"),
        ({"system": "Windows", "machine": "ARM64", "python_compiler": MSVC}, "Windows on arm64"),
        ({"system": "Darwin"}, "Intel Macs"),
        ({"system": "Darwin", "machine": "arm64", "mac_ver": ("13.6",)}, "This is macOS 13.6"),
        ({"libc_ver": ("glibc", "2.17")}, "has glibc 2.17"),
        ({"libc_ver": ("", "")}, "no glibc"),
        ({"machine": "armv7l"}, "Linux on armv7l"),
        ({"python_version": "3.15.0"}, "This is Python 3.15.0.*on a server"),
    ],
)
def test_a_missing_package_gets_advice_that_suits_the_machine(monkeypatch, facts, advice):
    usual = {
        "system": "Linux",
        "machine": "x86_64",
        "libc_ver": ("glibc", "2.36"),
        "mac_ver": ("14.0",),
        "python_version": "3.11.9",
        "python_compiler": f"{MSVC} (AMD64)",
    }
    for name, value in (usual | facts).items():
        monkeypatch.setattr(platform, name, lambda value=value: value)
    with pytest.raises(VurfError, match=advice) as caught:
        require("no_such_package", "local")
    assert ("pip install" in str(caught.value)) == (advice == "pip install")
