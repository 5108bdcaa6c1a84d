"""What one would run without vurf_nb: the same models and libraries, called as their docs say."""

import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import av
import numpy as np

from vurf_nb.media.encoding.saving import X264_OPTIONS
from vurf_nb.models.backends.local.hub import model_folder
from vurf_nb.models.backends.local.int8.files import Int8Files, usable_cores
from vurf_nb.models.backends.local.torch_runtime import pick_dtype
from vurf_nb.settings import resolve

RECIPE_FRAMES = 8


@cache
def _loaded(name: str, kind: str) -> tuple[Any, Any]:
    import transformers

    # A card may say bfloat16, which is many times slower on a processor that lacks it.
    folder, dtype = model_folder(name), pick_dtype(resolve(), "cpu")
    model = getattr(transformers, kind).from_pretrained(folder, dtype=dtype).requires_grad_(False)
    return transformers.AutoProcessor.from_pretrained(folder), model


def _frames(path: Path, rate: float) -> Iterator[np.ndarray]:
    with av.open(str(path)) as file:
        stream, taken = file.streams.video[0], 0
        stream.thread_type = "AUTO"
        for frame in file.decode(stream):
            if frame.time * rate >= taken:
                taken += 1
                yield frame.to_ndarray(format="rgb24")


def _generate(kind: str, question: str, tokens: int, **pictures: Any) -> None:
    processor, model = _loaded(resolve().vlm, "AutoModelForImageTextToText")
    turns = [{"role": "user", "content": [{"type": kind}, {"type": "text", "text": question}]}]
    text = processor.apply_chat_template(turns, add_generation_prompt=True)
    inputs = processor(text=text, return_tensors="pt", **pictures).to(dtype=model.dtype)
    model.generate(**inputs, do_sample=False, use_cache=True, max_new_tokens=tokens)


def recipe(path: Path, question: str, tokens: int = 64) -> None:
    """The vision-language model's card."""
    with av.open(str(path)) as file:
        stream = file.streams.video[0]
        stream.thread_type = "AUTO"
        wanted = np.linspace(0, stream.frames - 1, RECIPE_FRAMES).astype(int).tolist()
        decoded = enumerate(file.decode(stream))
        frames = [frame.to_ndarray(format="rgb24") for i, frame in decoded if i in wanted]
        rate, count = float(stream.average_rate), stream.frames
    about = {"total_num_frames": count, "fps": rate, "duration": count / rate}
    metadata = [[about | {"frames_indices": wanted}]]
    given = {"videos": [[np.stack(frames)]], "video_metadata": metadata, "do_sample_frames": False}
    _generate("video", question, tokens, **given)


def ask_frames(path: Path, rate: float, questions: list[str]) -> None:
    for pixels in _frames(path, rate):
        for question in questions:
            _generate("image", question, 32, images=[[pixels]], do_image_splitting=False)


def embed(path: Path) -> None:
    processor, model = _loaded(resolve().grounder, "AutoModel")
    for pixels in _frames(path, 1):
        model.get_image_features(**processor(images=pixels, return_tensors="pt").to(model.dtype))


def detect(path: Path) -> None:
    processor, model = _loaded(resolve().detector, "AutoModelForObjectDetection")
    size = {"shortest_edge": 480, "longest_edge": 854}  # Ours, and less than its default.
    for pixels in _frames(path, resolve().track_fps):
        model(**processor(images=pixels, size=size, return_tensors="pt").to(model.dtype))


def cuts(path: Path) -> None:
    import scenedetect

    scenedetect.detect(str(path), scenedetect.AdaptiveDetector())


@cache
def _whisper() -> Any:
    from faster_whisper import WhisperModel

    converted = Int8Files(resolve().speech, resolve()).folder
    return WhisperModel(str(converted), compute_type="auto", cpu_threads=usable_cores())


def transcribe(path: Path) -> None:
    list(_whisper().transcribe(str(path), vad_filter=True, word_timestamps=True)[0])


@cache
def _reader() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": usable_cores()})


def read(path: Path) -> None:
    for pixels in _frames(path, 2):
        _reader()(pixels[..., ::-1])


def transcode(path: Path, target: Path, start_s: float) -> None:
    settings = [word for name, value in X264_OPTIONS.items() for word in (f"-{name}", value)]
    command = ["ffmpeg", "-v", "error", "-y", "-ss", start_s, "-i", path, *settings, target]
    subprocess.run(list(map(str, command)), check=True)
