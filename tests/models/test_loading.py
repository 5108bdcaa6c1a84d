import json
import os
import subprocess
import sys
from collections import OrderedDict

import pytest
import torch

import vurf_nb as vurf
from vurf_nb.models.backends import hub, residency, torch_runtime
from vurf_nb.models.backends.int8.smolvlm import encoded_size
from vurf_nb.models.backends.torch_runtime import TorchBackend, pick_device, pick_dtype
from vurf_nb.settings import resolve

OFFLINE = """
import sys, vurf_nb
from vurf_nb.models.backends.hub import model_folder
print(model_folder(sys.argv[1]).is_dir())
try:
    model_folder("vurf/not-on-this-machine")
except vurf_nb.VurfError as error:
    print(error)
"""


def test_the_memory_budget_unloads_the_least_recently_used_model(monkeypatch):
    monkeypatch.setattr(residency, "_loaded", OrderedDict())
    loads = []
    with vurf.Session(memory_budget_mb=250).active():
        for key in "abacb":
            residency.resident(key, lambda key=key: loads.append(key), label=key, size_mb=100)
    assert (loads, residency.loaded()) == (list("abcb"), ["c", "b"])


@pytest.mark.parametrize(
    ("cpu", "dtype"),
    [
        ("AuthenticAMD AVX2", torch.float32),
        ("AuthenticAMD AVX512 BF16", torch.bfloat16),
        ("GenuineIntel AVX512", torch.float32),
        ("GenuineIntel AVX512 BF16", torch.float32),
        ("GenuineIntel AVX512 BF16 AMX", torch.bfloat16),
    ],
)
def test_bfloat16_is_used_only_where_it_is_faster(monkeypatch, cpu, dtype):
    vendor, vectors, *extras = cpu.split()
    monkeypatch.setattr(torch_runtime, "_cpu_description", lambda: f"vendor_id : {vendor}")
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: vectors)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: "BF16" in extras)
    monkeypatch.setattr(torch.cpu, "_is_amx_tile_supported", lambda: "AMX" in extras)
    assert pick_dtype(resolve(), "cpu") == dtype


@pytest.mark.parametrize(
    ("cuda", "mps", "device"), [(True, False, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_a_gpu_is_used_when_there_is_one(monkeypatch, cuda, mps, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert pick_device(resolve()) == device


@pytest.mark.models
def test_offline_a_cached_model_works_and_another_is_named():
    hub.model_folder(name := resolve().grounder)
    command = [sys.executable, "-c", OFFLINE, name]
    done = subprocess.run(command, env=os.environ | {"HF_HUB_OFFLINE": "1"}, capture_output=True)
    assert done.stdout.decode().startswith("True\nThe model vurf/not-on-this-machine is not on")


def test_a_name_for_a_server_gets_a_hint():
    with pytest.raises(vurf.VurfError, match="write openai:llava:7b"):
        hub.model_folder("llava:7b")


def test_a_folders_identity_follows_its_files(tmp_path):
    (tmp_path / "model.safetensors").write_text("old")
    before = hub.model_identity(str(tmp_path))
    (tmp_path / "model.safetensors").write_text("newer")
    assert hub.model_identity(str(tmp_path)) != before


def test_a_models_own_code_is_not_run(tmp_path):
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model", "AutoProcessor": "own.P"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    backend = TorchBackend(str(tmp_path), resolve())
    with pytest.raises(vurf.VurfError, match="trust_remote_code"), backend.running():
        pass
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("size", "height"),
    [((640, 480), 384), ((1920, 1080), 320), ((720, 1280), 512), ((900, 9), 320)],
)
def test_the_tuned_path_always_encodes_a_frame_at_the_models_own_width(size, height):
    assert encoded_size(*size) == (512, height)
