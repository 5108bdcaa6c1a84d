"""Speech to text with Whisper. Silence, noise and music give no words."""

import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from vurf_nb.errors import ModelError
from vurf_nb.models.backends.local.hub import model_config
from vurf_nb.models.backends.local.image_cache import image_key
from vurf_nb.models.backends.local.torch_runtime import Loaded, TorchBackend
from vurf_nb.models.speech import SAMPLE_RATE
from vurf_nb.support.events import note

Phrase = tuple[float, float, str]

_VERSION = 2
_SILENT_PEAK = 1e-3  # -60 dB.
_TIME_TOKEN_S = 0.02
_TOKENS_PER_S = 12  # Twice the pace of quick speech; a model that goes past it is looping.
_NO_SPEECH, _UNSURE_LOG_PROBABILITY, _SURE_LOG_PROBABILITY = 0.4, -1.0, -0.4
_LOOP_COMPRESSION = 2.4
_LEVELS_PER_S, _STEADY_RATIO = 10, 1.5  # Speech swings far more from syllable to syllable.
_LONGEST_WORD_S, _PAUSE_S, _LEAD_S = 1.0, 2.0, 0.2


class _Pass(NamedTuple):
    """One decoding. It covers the sound up to `heard_s`; `no_speech` is a probability."""

    phrases: list[Phrase]
    heard_s: float
    no_speech: float
    mean_log_probability: float


class _Token(NamedTuple):
    id: int
    spoken_s: float | None


class Whisper(TorchBackend):
    model_class = "WhisperForConditionalGeneration"

    def transcribe(self, samples: np.ndarray) -> list[Phrase]:
        phrases, start = list[Phrase](), 0
        # Whisper stops at a long pause and says where, so the rest needs another pass.
        while (start := start + _steady_lead(samples[start:])) < len(samples):
            rest = samples[start:]
            heard, start_s = self._cached_pass(rest), start / SAMPLE_RATE
            phrases += [
                (round(start_s + a, 2), round(start_s + b, 2), text)
                for a, b, text in _trusted(heard)
            ]
            start += round(max(heard.heard_s, _LONGEST_WORD_S) * SAMPLE_RATE)
            if len(samples) - start < _LONGEST_WORD_S / 2 * SAMPLE_RATE:
                break
        return phrases

    def _cached_pass(self, samples: np.ndarray) -> _Pass:
        if model_config(self.name).get("model_type") != "whisper":
            raise ModelError(
                f"{self.name} is not a Whisper model. For another kind, set speech to an object "
                "with a transcribe method."
            )
        key = image_key(f"{_VERSION}|{self.identity}", samples)
        stored = self.settings.store.memo("speech", key, lambda: tuple(self._listen(samples)))
        return _Pass._make(stored)

    def _listen(self, samples: np.ndarray) -> _Pass:
        duration = len(samples) / SAMPLE_RATE
        with self.running() as loaded:
            model, config = loaded.model, loaded.model.generation_config
            features = loaded.on_device(
                loaded.processor(
                    samples,
                    sampling_rate=SAMPLE_RATE,
                    return_tensors="pt",
                    return_attention_mask=True,
                )
            )
            heard = model.get_encoder()(features["input_features"])
            opening = _opening_probabilities(model, heard)
            aligns = bool(getattr(config, "alignment_heads", None))
            reply = model.generate(
                encoder_outputs=heard,
                attention_mask=features["attention_mask"],
                return_timestamps=True,
                return_token_timestamps=aligns,
                force_unique_generate_call=True,
                return_dict_in_generate=True,
                output_scores=True,
                max_new_tokens=round(16 + _TOKENS_PER_S * duration),
                **_language(config, opening),
            )
            count = len(reply["scores"])
            ids = reply["sequences"][0, -count:].tolist()
            times = reply["token_timestamps"][0, -count:].tolist() if aligns else [None] * count
            steps = zip(reply["scores"], ids, strict=True)
            scores = [float(step[0].float().log_softmax(-1)[token]) for step, token in steps]
            return _Pass(
                list(_phrases(loaded, list(map(_Token, ids, times)), duration)),
                _heard_s(config, ids, duration),
                float(opening[config.no_timestamps_token_id - 1]),
                float(np.mean(scores)),
            )


def _steady_lead(samples: np.ndarray) -> int:
    """How many samples of silence or even noise come first. Whisper invents words for them."""
    if not samples.size or np.abs(samples).max() < _SILENT_PEAK:
        return len(samples)
    step = SAMPLE_RATE // _LEVELS_PER_S
    if len(samples) < 2 * SAMPLE_RATE:
        return 0
    levels = (
        samples[: len(samples) // step * step].reshape(-1, step).std(axis=1) + _SILENT_PEAK / 10
    )
    ratios = levels[1:] / np.median(levels[:_LEVELS_PER_S])  # Encoders fade the first one in.
    changes = np.flatnonzero((ratios > _STEADY_RATIO) | (ratios < 1 / _STEADY_RATIO))
    if not changes.size:
        return len(samples)
    lead = int(changes[0]) * step
    return lead - round(_LEAD_S * SAMPLE_RATE) if lead >= SAMPLE_RATE else 0


def _trusted(heard: _Pass) -> list[Phrase]:
    sureness = heard.mean_log_probability
    if heard.no_speech > _NO_SPEECH and sureness < _SURE_LOG_PROBABILITY:
        return []
    if heard.phrases and (sureness < _UNSURE_LOG_PROBABILITY or _loops(heard.phrases)):
        note("Some sound was too unclear to write down, and is left out.")
        return []
    return heard.phrases


def _opening_probabilities(model: Any, heard: Any) -> Any:
    """Of the first token, which names the language or says that there is no speech."""
    import torch

    start = torch.tensor([[model.generation_config.decoder_start_token_id]], device=model.device)
    return model(encoder_outputs=heard, decoder_input_ids=start).logits[0, 0].float().softmax(-1)


def _language(config: Any, opening: Any) -> dict[str, str]:
    if not getattr(config, "is_multilingual", False):
        return {}
    likeliest = max(config.lang_to_id, key=lambda mark: float(opening[config.lang_to_id[mark]]))
    return {"language": likeliest, "task": "transcribe"}


def _time_s(config: Any, token: int) -> float | None:
    """The time that a token stands for. None if it is text."""
    steps = token - config.no_timestamps_token_id - 1
    return round(steps * _TIME_TOKEN_S, 2) if steps >= 0 else None


def _heard_s(config: Any, tokens: list[int], duration: float) -> float:
    """A reply that ends in two times has opened a phrase at the second, and left it unwritten."""
    last_two = [_time_s(config, token) for token in tokens[-3:-1]]
    return duration if None in last_two or len(last_two) < 2 else last_two[1] or duration


def _phrases(loaded: Loaded, tokens: list[_Token], duration: float) -> Iterator[Phrase]:
    """Words lie between tokens that stand for times."""
    config, tokenizer = loaded.model.generation_config, loaded.processor.tokenizer
    start_s, words = 0.0, list[_Token]()
    for token in [*tokens, None]:
        end_s = _time_s(config, token.id) if token else duration
        if token and end_s is None:
            words += [token] if token.id < tokenizer.eos_token_id else []
            continue
        end_s = min(duration, end_s or 0.0)
        for first_s, last_s, ids in _without_pauses(words, start_s, end_s, tokenizer):
            text = tokenizer.decode(ids).strip()
            if first_s < duration and any(letter.isalnum() for letter in text):
                yield round(first_s, 2), round(last_s, 2), text
        start_s, words = end_s, []


def _without_pauses(
    words: list[_Token], start_s: float, end_s: float, tokenizer: Any
) -> Iterator[tuple[float, float, list[int]]]:
    """Whisper's own times take in the pauses round a phrase. Its attention shows where they are."""
    ids = [word.id for word in words]
    times = [word.spoken_s for word in words if word.spoken_s is not None]
    if not times:
        yield start_s, end_s, ids
        return
    if len(times) > 1 and times[1] - times[0] > _PAUSE_S:  # The first word can soak up a pause.
        times[0] = times[1] - _LONGEST_WORD_S
    starts = [n for n in range(1, len(ids)) if tokenizer.decode(ids[n : n + 1]).startswith(" ")]
    cuts = [n for n in starts if times[n] - times[n - 1] > _PAUSE_S]
    for first, after in pairwise([0, *cuts, len(ids)]):
        first_s = min(max(start_s, times[first] - _LEAD_S), end_s)
        yield (
            first_s,
            min(end_s, max(first_s, times[after - 1]) + _LONGEST_WORD_S),
            ids[first:after],
        )


def _loops(phrases: list[Phrase]) -> bool:
    text = " ".join(text for *_, text in phrases).encode()
    return len(text) / len(zlib.compress(text)) > _LOOP_COMPRESSION
