"""Finds the examples nearest to an instruction, by the cosine of TF-IDF vectors."""

import math
import re
from collections import Counter
from collections.abc import Sequence

_STEM_LETTERS = 5


class Index:
    def __init__(self, texts: Sequence[str]) -> None:
        terms = [_terms(text) for text in texts]
        self._holding, self._size = Counter(term for own in terms for term in own), len(texts)
        self._vectors = [self._vector(own) for own in terms]

    def ranked(self, text: str) -> list[tuple[int, float]]:
        """Each text's place and similarity, the nearest first."""
        asked = self._vector(_terms(text))
        scores = (sum(asked[t] * own[t] for t in asked.keys() & own) for own in self._vectors)
        return sorted(enumerate(scores), key=lambda scored: (-round(scored[1], 9), scored[0]))

    def _vector(self, terms: set[str]) -> dict[str, float]:
        # A word that no example has says little about which is nearest, so it counts as common.
        weights = {
            term: 1 + math.log(self._size / self._holding[term]) if self._holding[term] else 1
            for term in terms
        }
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}


def _terms(text: str) -> set[str]:
    """Stems, and how the text begins, which says most about the kind of question."""
    words = re.findall(r"[^\W_]+", re.sub(r"\d+", "0", text.lower()))
    stems = [word.removesuffix("s")[:_STEM_LETTERS] or word for word in words]
    return {*stems, " ".join(["^", *stems[:2]])}
