"""Finding a query's words, or its topic, in what is said or written."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from vurf_nb.collection.search.hits import Hit
from vurf_nb.language.topics import content_stems, topic_of
from vurf_nb.language.words import QUOTATION, has_accents_of, spoken_words, stem, unaccented
from vurf_nb.media.values.transcript import Cue
from vurf_nb.models.retriever import Retriever
from vurf_nb.speech.retrieval import RELEVANT, SURE
from vurf_nb.speech.sentences import Sentence
from vurf_nb.speech.words import occurrences
from vurf_nb.support.events import note

INDEX_VERSION = "3"
"""Of what `searchable` gives. An entry of another version is made again."""

# A whole phrase is surer than any picture. One word, or words apart, are as sure as a fair one.
PHRASE_SCORE, WORDS_SCORE = 1.0, 0.8

_MOST_COMPARED = 2000


def searchable(sentences: Sequence[Sentence | Cue], start_s: float, end_s: float) -> str:
    """A line of stems for each one in the range, and then a line with them all as JSON."""
    timed = [
        (start_s, end_s, one.text)  # Plain text could be said anywhere.
        if one.start_s is None or one.end_s is None
        else (max(start_s, one.start_s), min(end_s, max(one.end_s, one.start_s + 0.5)), one.text)
        for one in sentences
    ]
    kept = [row for row in timed if row[0] < row[1]]
    lines = [f" {' '.join(map(stem, spoken_words(text)))} " for *_, text in kept]
    return "\n".join([*lines, json.dumps(kept)]) if kept else ""


class WordsQuery:
    """Words in quotes must come as they stand. Others may come in any order, or be a topic.

    Its methods take the result of `searchable`, by the video's name.
    """

    def __init__(self, query: str) -> None:
        quoted, topic = QUOTATION.search(query), topic_of(query) or query
        self.only_words = bool(quoted and (quoted[0] == query.strip() or topic != query))
        self._sought, self._is_exact = quoted[1] or quoted[2] if quoted else topic, bool(quoted)
        self._words = spoken_words(self._sought)
        self._needed = [f" {s} " for s in content_stems(self._sought) or map(stem, self._words)]
        self._is_sure = bool(quoted) or topic != query or len(self._needed) > 1

    def literal_hits(self, indexed: Mapping[str, str]) -> Iterator[Hit]:
        for name, words in indexed.items():
            if not (self._needed and all(each in words for each in self._needed)):
                continue
            lines, rows = _unpacked(words)
            near = [at for at, line in enumerate(lines) if any(s in line for s in self._needed)]
            for at in near:  # A phrase may run on into the next sentence or line.
                runs = occurrences([row[2] for row in rows[at : at + 2]], self._words)
                if (run := next(runs, None)) and run.start == 0:
                    score = PHRASE_SCORE if self._is_sure else WORDS_SCORE
                    yield _hit(name, rows[at : at + run.stop], score)
                elif not self._is_exact and self._has_all(lines[at], rows[at][2]):
                    yield _hit(name, [rows[at]], WORDS_SCORE)

    def topic_hits(self, indexed: Mapping[str, str], retriever: Retriever) -> Iterator[Hit]:
        """Of many sentences, only those that share a word with the query are compared."""
        if self._is_exact or not any(indexed.values()):
            return
        total = sum(words.count("\n") for words in indexed.values())
        if total > _MOST_COMPARED:
            note(f"Of {total} sentences, only those with a word of the query were compared.")
        rows = (
            (name, row)
            for name, words in indexed.items()
            if words and (total <= _MOST_COMPARED or any(s in words for s in self._needed))
            for line, row in zip(*_unpacked(words), strict=True)
            if total <= _MOST_COMPARED or any(s in line for s in self._needed)
        )
        compared = list(islice(rows, _MOST_COMPARED))
        odds = retriever.relevance(self._sought, [row[2] for _, row in compared])
        for (name, row), relevance in zip(compared, odds, strict=True):
            if relevance >= RELEVANT:
                score = min(WORDS_SCORE - 0.01, (1 + math.tanh((relevance - SURE) / 8)) / 2)
                yield _hit(name, [row], round(score, 4))

    def _has_all(self, stems: str, text: str) -> bool:
        """The stems have no accents."""
        return all(each in stems for each in self._needed) and all(
            any(stem(w) == stem(sought) and has_accents_of(w, sought) for w in spoken_words(text))
            for sought in self._words
            if sought != unaccented(sought)
        )


def _unpacked(words: str) -> tuple[list[str], list[tuple[float, float, str]]]:
    *lines, stored = words.split("\n")
    return lines, json.loads(stored)


def _hit(video: str, rows: Sequence[tuple[float, float, str]], score: float) -> Hit:
    start_s, end_s = rows[0][0], max(row[1] for row in rows)
    return Hit(video, start_s, end_s, score, (start_s + end_s) / 2, " ".join(r[2] for r in rows))
