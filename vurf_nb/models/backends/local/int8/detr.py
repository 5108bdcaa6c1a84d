"""DETR as the detector, in int8 on ONNX Runtime."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from vurf_nb.errors import ModelError
from vurf_nb.models.backends.local.int8.files import Int8Files
from vurf_nb.models.backends.local.residency import unload_all
from vurf_nb.settings import Settings
from vurf_nb.support.events import progress
from vurf_nb.support.extras import require

NETWORK = "detector"
_IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
_IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32) * 255
_STAGES = ("export", "quantize")


def supports(config: dict[str, Any]) -> bool:
    """The ResNet-50 model with COCO's classes. No other's loss in int8 has been measured."""
    return (
        config.get("architectures") == ["DetrForObjectDetection"]
        and config.get("backbone") == "resnet50"
        and not config.get("dilation")
        and len(config.get("id2label", ())) == 91
    )


def network_input(image: np.ndarray) -> dict[str, np.ndarray]:
    planes = image.transpose(2, 0, 1).astype(np.float32, order="C")  # NumPy is slow on rows of 3.
    planes -= _IMAGENET_MEAN[:, None, None]
    planes /= _IMAGENET_DEVIATION[:, None, None]
    return {"pixels": planes[None]}


class Int8Detr(Int8Files):
    seven_bit_weights = True

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, settings)
        self._memory_is_short = bool(settings.memory_budget_mb)

    def predict(
        self, image: np.ndarray, shortest_edge: int, longest_edge: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each query's logits, and its box as a centre and a size in shares of the image."""
        size = np.array(image.shape[1::-1])
        scale = min(shortest_edge / size.min(), longest_edge / size.max())
        width, height = np.maximum(np.rint(size * scale), 1).astype(int).tolist()
        resized = Image.fromarray(image).resize((width, height), Image.Resampling.BILINEAR)
        logits, boxes = self.network(NETWORK).run(None, network_input(np.asarray(resized)))
        return logits[0], boxes[0]

    def _convert(self, target: Path) -> None:
        """Each stage is a process of its own, so that the kernel keeps none of their memory."""
        require("onnxscript", "local")
        if self._memory_is_short:
            unload_all()
        command = [sys.executable, "-P", "-m", f"{__name__}_conversion"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        environment["PYTHONIOENCODING"] = "utf-8"
        for done, stage in enumerate(_STAGES):
            progress(f"Preparing the detector for this CPU (done once): step {done + 1} of 2")
            result = subprocess.run(
                [*command, stage, self.source, target],
                env=environment,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
            if result.returncode:
                said = result.stderr.strip().splitlines()
                killed = result.returncode < 0 or not said
                cause = "it was stopped, perhaps for lack of memory" if killed else said[-1]
                raise ModelError(
                    f"Cannot make the int8 form of {self.name} in {target.parent}: {cause}. "
                    "Set precision to float32 to run it as it is."
                )
