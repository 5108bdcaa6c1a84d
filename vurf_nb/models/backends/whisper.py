"""Speech to timed words with Whisper, run by faster-whisper."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from vurf_nb.errors import ModelError
from vurf_nb.media.spans import Span, merged, within
from vurf_nb.media.values.transcript import Cue, Word
from vurf_nb.models.backends.local.ctranslate2_files import to_ctranslate2
from vurf_nb.models.backends.local.hub import model_config, weights_mb
from vurf_nb.models.backends.local.image_cache import image_key
from vurf_nb.models.backends.local.int8.files import Int8Files, usable_cores
from vurf_nb.models.backends.local.residency import resident
from vurf_nb.models.backends.local.torch_runtime import local_identity, quiet
from vurf_nb.models.backends.silero import voiced_spans
from vurf_nb.models.speech import SAMPLE_RATE, UNCLEAR
from vurf_nb.settings import Settings
from vurf_nb.support.extras import require

_VERSION = 6
_BEAMS, _TOKENS_PER_S = 4, 12  # A model that writes faster than that is looping.
_UNSURE_LOG_PROBABILITY, _LOOP_COMPRESSION = -1.0, 2.4  # Whisper's own signs of a failed pass.
_AROUND_VOICE_S, _SHORTEST_REST_S, _PEAK = 0.3, 1.0, 0.7
_EARLY_S = 0.07  # Whisper's attention runs ahead of the sound by about this.
_SNAP_S = 0.35


class Whisper:
    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.settings = name, settings
        self.identity = local_identity(name, settings)

    def transcribe(self, samples: np.ndarray) -> list[Cue]:
        if model_config(self.name).get("model_type") != "whisper":
            raise ModelError(
                f"{self.name} is not a Whisper model. For another kind, set speech to an object "
                "with a transcribe method."
            )
        key = image_key(f"{_VERSION}|{self.identity}", samples)
        return self.settings.store.memo("speech", key, lambda: self._listen(samples))

    def _listen(self, samples: np.ndarray) -> list[Cue]:
        """It is given only the voiced parts, since it invents words for the rest."""
        if not (voiced := voiced_spans(samples)):
            return []
        kept = merged((max(0, a - _AROUND_VOICE_S), b + _AROUND_VOICE_S) for a, b in voiced)
        return self._heard(samples, kept, voiced)

    def _heard(self, samples: np.ndarray, kept: list[Span], voiced: list[Span]) -> list[Cue]:
        """One bad part can spoil a pass, so after a failure each is heard alone."""
        parts = [samples[round(a * SAMPLE_RATE) : round(b * SAMPLE_RATE)] for a, b in kept]
        sound = np.hstack(parts)
        if (words := self._words(sound * (_PEAK / np.abs(sound).max()))) is not None:
            return list(_cues(words, kept, voiced))
        if len(kept) == 1:
            own = within(voiced, *kept[0])
            return [Cue.of([Word(f" {UNCLEAR}", own[0][0], own[-1][1], 0)])]
        return [cue for part in kept for cue in self._heard(samples, [part], voiced)]

    def _words(self, sound: np.ndarray) -> list[Any] | None:
        """None if the pass failed."""
        words, duration_s = [], len(sound) / SAMPLE_RATE
        with quiet():
            size_mb = weights_mb(self.name) / 2 + 100
            model = resident(self.identity, self._load, label=self.name, size_mb=size_mb)
            phrases, _ = model.transcribe(
                sound,
                language="en",  # With `multilingual` it is detected, without a pass of its own.
                multilingual=model.model.is_multilingual,
                temperature=0,
                condition_on_previous_text=False,
                without_timestamps=True,
                word_timestamps=True,
                beam_size=_BEAMS,
                max_new_tokens=round(16 + _TOKENS_PER_S * duration_s),
            )
            for phrase in phrases:
                loops = phrase.compression_ratio > _LOOP_COMPRESSION
                if loops or phrase.avg_logprob < _UNSURE_LOG_PROBABILITY:
                    return None
                words += [word for word in phrase.words if any(map(str.isalnum, word.word))]
                if duration_s - phrase.end < _SHORTEST_REST_S:  # It would hear the last word again.
                    break
        return words

    def _load(self) -> Any:
        folder = _Files(self.name, self.settings).converted()
        kind, _, index = self.settings.device.partition(":")
        try:
            return require("faster_whisper", "local").WhisperModel(
                str(folder),
                device="cuda" if kind in ("cuda", "gpu") and _has_cuda() else "cpu",
                device_index=int(index or 0),
                compute_type="auto",
                cpu_threads=usable_cores(),
            )
        except (RuntimeError, ValueError) as error:
            raise ModelError(
                f"Cannot load {self.name}: {error}. Delete {folder} to have it made again."
            ) from error


class _Files(Int8Files):
    def _convert(self, target: Path) -> None:
        to_ctranslate2(self, target, "int8")
        self.tokenizer().save(str(target / "tokenizer.json"))
        shutil.copy(self.source / "preprocessor_config.json", target)


def _has_cuda() -> bool:
    return bool(require("ctranslate2", "local").get_cuda_device_count())


def _cues(words: list[Any], kept: list[Span], voiced: list[Span]) -> Iterator[Cue]:
    """One for each part that was `kept`."""
    joins_s = np.cumsum([0, *(end_s - start_s for start_s, end_s in kept[:-1])])
    # A word's start may take in the pause before it, so it is placed by its end.
    for part, group in groupby(words, lambda word: np.searchsorted(joins_s[1:], word.end)):
        by_s = kept[part][0] - joins_s[part] + _EARLY_S
        placed = [Word(w.word, w.start + by_s, w.end + by_s, w.probability) for w in group]
        yield Cue.of(_snapped(placed, within(voiced, *kept[part])))


def _snapped(words: list[Word], voiced: list[Span]) -> Iterator[Word]:
    """The first and last word of each stretch of voice begin and end with it."""

    def stretch(word: Word) -> Span:
        at_s = max(word.start_s, word.end_s - 2 * _EARLY_S)
        return min(voiced, key=lambda span: max(span[0] - at_s, at_s - span[1]))

    for (first_s, last_s), group in groupby(words, stretch):
        some = list(group)
        if some[0].start_s - first_s < _SNAP_S:
            some[0] = replace(some[0], start_s=first_s)
        if last_s - some[-1].end_s < _SNAP_S:
            some[-1] = replace(some[-1], end_s=last_s)
        for word in some:
            start_s, end_s = np.clip([word.start_s, word.end_s], first_s, last_s).round(2).tolist()
            yield Word(word.text, start_s, end_s, round(float(word.probability), 2))
