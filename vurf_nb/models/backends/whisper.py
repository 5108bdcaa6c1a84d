"""Whisper, held back from inventing words for silence, noise and music."""

import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from vurf_nb.errors import ModelError
from vurf_nb.models.backends.hub import model_config
from vurf_nb.models.backends.image_cache import image_key
from vurf_nb.models.backends.torch_runtime import Loaded, TorchBackend
from vurf_nb.models.speech import SAMPLE_RATE
from vurf_nb.support.events import note

Phrase = tuple[float, float, str]

_VERSION = 1
_SILENT_PEAK = 1e-3  # -60 dB.
_TIME_TOKEN_S = 0.02
_TOKENS_PER_S = 12  # Twice the pace of quick speech; a model that goes past it is looping.
_NO_SPEECH, _UNSURE_LOG_PROBABILITY, _SURE_LOG_PROBABILITY = 0.4, -1.0, -0.4
_LOOP_COMPRESSION = 2.4


class Whisper(TorchBackend):
    model_class = "WhisperForConditionalGeneration"

    def transcribe(self, samples: np.ndarray) -> list[Phrase]:
        if not samples.size or np.abs(samples).max() < _SILENT_PEAK:
            return []
        if model_config(self.name).get("model_type") != "whisper":
            raise ModelError(
                f"{self.name} is not a Whisper model. For another kind, set speech to an object "
                "with a transcribe method."
            )
        key = image_key(f"{_VERSION}|{self.identity}", samples)
        phrases, no_speech, log_probability = self.settings.store.memo(
            "speech", key, lambda: self._listen(samples)
        )
        if no_speech > _NO_SPEECH and log_probability < _SURE_LOG_PROBABILITY:
            return []
        if phrases and (log_probability < _UNSURE_LOG_PROBABILITY or _loops(phrases)):
            note("Some sound was too unclear to write down, and is left out.")
            return []
        return phrases

    def _listen(self, samples: np.ndarray) -> tuple[list[Phrase], float, float]:
        """The phrases, the probability that nobody speaks, and the mean log probability."""
        duration = len(samples) / SAMPLE_RATE
        with self.running() as loaded:
            model, config = loaded.model, loaded.model.generation_config
            features = loaded.processor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt")
            heard = model.get_encoder()(loaded.on_device(features)["input_features"])
            opening = _opening_probabilities(model, heard)
            reply = model.generate(
                encoder_outputs=heard,
                return_timestamps=True,
                force_unique_generate_call=True,
                return_dict_in_generate=True,
                output_scores=True,
                max_new_tokens=round(16 + _TOKENS_PER_S * duration),
                **_language(config, opening),
            )
            tokens = reply.sequences[0, -len(reply.scores) :].tolist()
            steps = zip(reply.scores, tokens, strict=True)
            scores = [float(step[0].float().log_softmax(-1)[token]) for step, token in steps]
            no_speech = float(opening[config.no_timestamps_token_id - 1])
            return list(_phrases(loaded, tokens, duration)), no_speech, float(np.mean(scores))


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


def _phrases(loaded: Loaded, tokens: list[int], duration: float) -> Iterator[Phrase]:
    """Words lie between tokens that stand for times."""
    time_zero = loaded.model.generation_config.no_timestamps_token_id + 1
    start_s, words = 0.0, list[int]()
    for token in [*tokens, time_zero + round(duration / _TIME_TOKEN_S)]:
        if token < time_zero:
            words.append(token)
            continue
        end_s = min(duration, round((token - time_zero) * _TIME_TOKEN_S, 2))
        text = loaded.processor.tokenizer.decode(words, skip_special_tokens=True).strip()
        if start_s < duration and any(letter.isalnum() for letter in text):
            yield start_s, end_s, text
        start_s, words = end_s, []


def _loops(phrases: list[Phrase]) -> bool:
    text = " ".join(text for *_, text in phrases).encode()
    return len(text) / len(zlib.compress(text)) > _LOOP_COMPRESSION
