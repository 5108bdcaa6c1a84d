"""Which stored results still stand, now that the questions and their files may have changed."""

from collections.abc import Sequence
from dataclasses import replace

from vurf_nb.errors import VurfError
from vurf_nb.evaluation.answering import open_inputs
from vurf_nb.evaluation.datasets.dataset import LocatedQuestion
from vurf_nb.evaluation.results import UNSCORED, Result
from vurf_nb.evaluation.results_file import ResultsFile
from vurf_nb.evaluation.trials import blank_result, content_keys
from vurf_nb.runtime.run_file import read_run
from vurf_nb.support.events import collect_notes, note, progress

_ASKED = ("question", "videos", "options", "expected")


class StoredResults:
    """`questions` are the whole set, even those that this evaluation does not ask."""

    def __init__(self, file: ResultsFile, questions: Sequence[LocatedQuestion]) -> None:
        self._file, self._questions = file, {item.question.id: item for item in questions}
        self._opened: dict[str, tuple[str, ...]] = {}

    def reusable(self, key: str) -> Result | None:
        """The answer stored under this key, unless a file has other content now."""
        result = self._file.answers_by_key.get(key)
        return result and self._checked(result)

    def withdraw_outdated(self) -> None:
        """So that a report on the file counts no answer to a removed or changed question."""
        outdated = [result for result in self._file.results.values() if not self._stands(result)]
        self._file.withdraw(outdated, len(self._questions))
        if count := len({result.id for result in outdated if result.status not in UNSCORED}):
            note(
                f"The earlier results of {count} question{'s' * (count != 1)} no longer count: "
                "the question was removed or changed, or its files are not known to be the same."
            )

    def _stands(self, result: Result) -> bool:
        if (item := self._questions.get(result.id)) is None:
            return False
        if item.missing or not item.videos:  # There are no files to compare.
            now = blank_result(item, result.method)
            return all(getattr(now, name) == getattr(result, name) for name in _ASKED)
        places = item, LocatedQuestion(item.question)  # A blind run may have had no videos.
        same = result.key in (blank_result(place, result.method).key for place in places)
        return same and (result.status in UNSCORED or self._checked(result) is not None)

    def _checked(self, result: Result) -> Result | None:
        if result.content is None and not result.program and result.start_s is not None:
            return None  # The blind method's whole clip, which is quick to find again.
        try:
            content = self._content_from_run(result) if result.content is None else result.content
            if content and content != self._content_now(result.id)[: len(content)]:
                return None
        except VurfError:
            return None
        return replace(result, content=content)

    def _content_from_run(self, result: Result) -> tuple[str, ...]:
        """Release 0.1.0 stored no `content`, but a result's run knows what it was given."""
        path = self._file.run_path(result.key)
        return content_keys(read_run(path).inputs) if result.program else ()

    def _content_now(self, identifier: str) -> tuple[str, ...]:
        if identifier not in self._opened:
            progress("Comparing videos with the results", len(self._opened), len(self._questions))
            with collect_notes():  # Those on a video are in its results already.
                self._opened[identifier] = content_keys(open_inputs(self._questions[identifier]))
        return self._opened[identifier]
