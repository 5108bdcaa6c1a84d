"""Scoring passages against a query with a cross-encoder, which reads the two together."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from vurf_nb.language.words import is_in_another_script
from vurf_nb.models.backends.local.ctranslate2_files import to_ctranslate2
from vurf_nb.models.backends.local.hub import weights_mb
from vurf_nb.models.backends.local.int8.choice import takes_int8
from vurf_nb.models.backends.local.int8.files import Int8Files, usable_cores
from vurf_nb.models.backends.local.pins import PINS, WEIGHTS
from vurf_nb.models.backends.local.residency import resident
from vurf_nb.models.backends.local.torch_runtime import TorchBackend
from vurf_nb.support.events import progress
from vurf_nb.support.extras import require

_BATCH, _MOST_TOKENS = 32, 256
_UNRELATED, _LATIN_ONLY = -20.0, 0.9

Pairs = list[tuple[str, str]]


class CrossEncoder(TorchBackend):
    model_class, processor_class = "AutoModelForSequenceClassification", "AutoTokenizer"
    needs_float32 = True  # In half precision, a score would depend on the rest of its batch.

    def relevance(self, query: str, passages: Sequence[str]) -> list[float]:
        if is_in_another_script(query) and self._reads_only_latin():
            return [_UNRELATED] * len(passages)  # To it, all text in one such script is alike.
        scores, by_length = np.zeros(len(passages)), np.argsort(list(map(len, passages)))
        for done in range(0, len(passages), _BATCH):
            progress("Looking through the words", done, len(passages))
            rows = by_length[done : done + _BATCH]
            scores[rows] = (self._bert or self).scores([(query, passages[row]) for row in rows])
        return scores.tolist()

    def scores(self, pairs: Pairs) -> list[float]:
        with self.running() as loaded:
            inputs = loaded.processor(
                pairs, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt"
            )
            return list(loaded.model(**loaded.on_device(inputs)).logits[:, -1].tolist())

    @cached_property
    def _bert(self) -> "_Bert | None":
        """The default model does without PyTorch, whose import takes far longer than the scores."""
        is_default = self.name in PINS and takes_int8(self.name, self.settings, _is_bert)
        return _Bert(self.name, self.settings) if is_default else None

    def _reads_only_latin(self) -> bool:
        if self._bert:
            tokens = self._bert.tokenizer().get_vocab()
        else:
            with self.running() as loaded:
                tokens = loaded.processor.get_vocab()
        return sum(map(str.isascii, tokens)) >= _LATIN_ONLY * len(tokens)


def _is_bert(config: dict[str, Any]) -> bool:
    return config.get("architectures") == ["BertForSequenceClassification"]


class _Bert(Int8Files):
    """It stays in float32, so its scores are those of transformers."""

    def scores(self, pairs: Pairs) -> list[float]:
        tokenizer, encoder, weight, bias = resident(
            str(self.folder), self._load, label=self.name, size_mb=1.3 * weights_mb(self.name)
        )
        read = tokenizer.encode_batch(pairs)
        types = [pair.type_ids for pair in read]
        pooled = encoder.forward_batch([pair.ids for pair in read], token_type_ids=types)
        return list((np.array(pooled.pooler_output) @ weight + bias).tolist())

    def _load(self) -> tuple[Any, ...]:
        tokenizer, folder = self.tokenizer(), str(self.converted())
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        encoder = require("ctranslate2", "local").Encoder(folder, intra_threads=usable_cores())
        with require("safetensors", "local").safe_open(self.source / WEIGHTS, "numpy") as weights:
            head = [weights.get_tensor(f"classifier.{part}")[-1] for part in ("weight", "bias")]
        return tokenizer, encoder, *head

    def _convert(self, target: Path) -> None:
        to_ctranslate2(self, target, "float32")
