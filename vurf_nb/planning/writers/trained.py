"""Asks the trained adapter for programs, which it reads and writes in shorthand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from vurf_nb.language import checker
from vurf_nb.language.diagnostics import Diagnostic
from vurf_nb.language.literals.vocabulary import EVERYDAY_CLASSES, SYNONYMS
from vurf_nb.language.words import is_in_another_script
from vurf_nb.models.chat import Grammar, Message, OneOf, Reply, converse
from vurf_nb.planning.grammar.shorthand import shorthand_grammar
from vurf_nb.planning.library import Shot
from vurf_nb.planning.readings import Reading
from vurf_nb.planning.refusals import NOT_ENGLISH, explain
from vurf_nb.planning.shorthand import prompts
from vurf_nb.planning.shorthand.candidates import Candidate, candidates
from vurf_nb.planning.shorthand.certainty import SURE, SURE_TO_EDIT, certainty
from vurf_nb.planning.shorthand.expansion import expand, refusal_in
from vurf_nb.planning.shorthand.lexicon import Lexicon
from vurf_nb.planning.shorthand.shortening import shorten
from vurf_nb.planning.shorthand.steps import before_refusal, each_way, gist
from vurf_nb.planning.snapshots import with_snapshots
from vurf_nb.planning.writers.base import Draft, Writer, edits
from vurf_nb.runtime.inputs import input_types
from vurf_nb.runtime.record import Attempt
from vurf_nb.runtime.registry import modules

_REPLY_TOKENS, _MOST_DECODED, _MOST_READINGS = 160, 5, 3
_THINGS = {form for name in (*SYNONYMS, *EVERYDAY_CLASSES, "face") for form in (name, f"{name}s")}
_CUT_OFF = Diagnostic(1, "The reply was cut off at the token limit.", "Ask for less at one time.")
_OBJECTION = "The program does not do all that the instruction asks, or does something else."


@dataclass
class Weighed:
    """One meaning: the `likelihood` of all its wordings, and the `verdict` on the likeliest."""

    shorthand: str
    drafts: list[Draft]
    likelihood: float
    verdict: float

    @property
    def certainty(self) -> float:
        return certainty(self.likelihood, self.verdict)


class TrainedWriter(Writer):
    reads_errors = checks_edits = False  # It gives its verdict on every program.

    def first(self) -> Draft:
        if is_in_another_script(self.instruction):
            return Draft("", None, refusal=NOT_ENGLISH)
        draft = self._write("first", self._opening)
        if self._examples and draft.readings and not draft.refusal:
            # Examples that do not apply lower the certainty, but leave the best reading as it is.
            alone = self._write("first", prompts.to_write(self._request))
            return alone if str(alone.program) == str(draft.readings[0].program) else draft
        return draft

    def rewrite(self, stage: str, earlier: Draft, feedback: str) -> Draft:
        """Written afresh with no examples, so that it escapes weak ones."""
        if self._own_modules(earlier):
            return earlier
        return self._write(stage, prompts.to_write(self._request), feedback)

    def critique(self, draft: Draft) -> str:
        prompt = self._opening if self._own_modules(draft) else prompts.to_write(self._request)
        verdict = self._verdict(prompt, shorthand := self._short(draft.text))
        said = prompts.VERDICTS[verdict < 0.5]
        self.attempts.append(Attempt("critique", f"{prompt} {shorthand}{prompts.VERDICT}", said))
        return _OBJECTION if verdict < 0.5 else ""

    def context_free(self) -> str:
        prompt = prompts.to_write(self._request)
        shorthand = each_way(self._go_on(prompt, "").text)[0]
        self.attempts.append(Attempt("context-free", prompt, shorthand))
        return self._expanded(shorthand)

    def merge(self, own: Draft, context_free: str) -> Draft:
        """The model picks one of the two, so a merge spoils no word."""
        mine, other = self._short(own.text), self._short(context_free)
        if gist(mine, self._signatures) == gist(other, self._signatures):
            return own
        prompt = prompts.to_merge(self._request, mine, other)
        asked = [Message("user", prompt)]
        reply = converse(self._model, asked, max_tokens=2, constraint=OneOf(prompts.MERGES))
        self.attempts.append(Attempt("merge", prompt, reply.text))
        return self.judge(context_free) if reply.text == prompts.MERGES[1] else own

    def weighed(
        self, prompt: str, stage: str = "first", feedback: str = ""
    ) -> Iterator[list[Weighed]]:
        """The meanings that pass the checker, the surest first, after each further decoding."""
        meanings: dict[str, Weighed] = {}
        decoded = candidates(lambda begun: self._go_on(prompt, begun), self._signatures)
        for candidate in islice(decoded, _MOST_DECODED):
            text, drafts = candidate.shorthand, self._drafts(candidate)
            self.attempts.append(Attempt(stage, prompt, text, drafts[0].diagnostics, feedback))
            if (key := self._gist(text, drafts[0])) in meanings:
                meanings[key].likelihood += candidate.likelihood
            elif not any(draft.diagnostics for draft in drafts):
                verdict = self._verdict(prompt, text)
                meanings[key] = Weighed(text, drafts, candidate.likelihood, verdict)
            yield sorted(meanings.values(), key=lambda meaning: -meaning.certainty)

    def _gist(self, shorthand: str, draft: Draft) -> str:
        """Two shares that both become the first second are one meaning."""
        narrowed = draft.program and with_snapshots(draft.program, self.instruction)
        return gist(shorthand, self._signatures) if narrowed == draft.program else str(narrowed)

    def _write(self, stage: str, prompt: str, feedback: str = "") -> Draft:
        start, ranking = len(self.attempts), list[Weighed]()
        for ranking in self.weighed(prompt, stage, feedback):
            if ranking and ranking[0].certainty >= self._needed(ranking[0].drafts[0]):
                return self._settled(ranking[0])
        if not ranking:
            failed = self.attempts[start]
            return Draft(self._expanded(each_way(failed.reply)[0]), None, failed.diagnostics)
        offered = [draft for meaning in ranking for draft in self._offers(meaning)]
        return replace(_unsure(offered), refusal=ranking[0].drafts[0].refusal)

    def _needed(self, draft: Draft) -> float:
        return SURE_TO_EDIT if draft.program and edits(draft.program) else SURE

    def _settled(self, meaning: Weighed) -> Draft:
        first, *others = meaning.drafts
        if first.refusal or others:
            return replace(_unsure(self._offers(meaning)), refusal=first.refusal, text=first.text)
        return first

    def _offers(self, meaning: Weighed) -> list[Draft]:
        """Of a refusal, the steps that came before it."""
        if not meaning.drafts[0].refusal:
            return meaning.drafts
        rest = before_refusal(meaning.shorthand, self._signatures)
        return self._drafts(Candidate(rest, 0)) if rest else []

    def _drafts(self, candidate: Candidate) -> list[Draft]:
        ways = each_way(candidate.shorthand)
        if refusal := refusal_in(ways[0], self._signatures):
            return [
                Draft(self._expanded(ways[0]), None, refusal=explain(refusal, self.instruction))
            ]
        if candidate.truncated:
            return [Draft(self._expanded(ways[0]), None, (_CUT_OFF,))]
        return [self.judge(self._expanded(way)) for way in ways]

    def _own_modules(self, draft: Draft) -> bool:
        """Without its examples, the model would not know a user's module."""
        return any(f"={name}(" in draft.text for name, m in modules().items() if not m.built_in)

    @cached_property
    def _request(self) -> str:
        return prompts.request(self.instruction, self.videos)

    @cached_property
    def _examples(self) -> list[tuple[str, str]]:
        return [self._example(shot) for shot in reversed(self.shots)]

    @cached_property
    def _opening(self) -> str:
        return prompts.to_write(self._request, self._examples)

    @cached_property
    def _grammar(self) -> Grammar:
        """An example may teach that one word stands for another, as "footfall" for "people"."""
        taught = [shorthand.replace("=", " ") for _, shorthand in self._examples]
        said = " ".join([self._request.removeprefix(prompts.SEVERAL), *taught])
        return shorthand_grammar(self._signatures, self.videos, Lexicon.of(said, _THINGS))

    def _example(self, shot: Shot) -> tuple[str, str]:
        short = shorten(shot.program, shot.instruction, input_types(shot.videos), self._signatures)
        return prompts.request(shot.instruction, shot.videos), short

    def _short(self, text: str) -> str:
        """A draft in the model's own words, if it wrote it."""
        own = (a.reply for a in self.attempts if a.stage not in ("critique", "merge"))
        if written := next((reply for reply in own if self._expanded(reply) == text), None):
            return written
        program = checker.examine(text, self._signatures, self.inputs)[0]
        return shorten(program, self.instruction, self.inputs, self._signatures)

    def _expanded(self, shorthand: str) -> str:
        return str(expand(shorthand, self.instruction, self.inputs, self._signatures))

    def _go_on(self, prompt: str, begun: str) -> Reply:
        grammar = replace(self._grammar, begun=begun)
        return self._chat([Message("user", prompt + begun)], grammar, _REPLY_TOKENS)

    def _verdict(self, prompt: str, shorthand: str) -> float:
        asked = [Message("user", f"{prompt} {shorthand}{prompts.VERDICT}")]
        reply = converse(self._model, asked, max_tokens=2, constraint=OneOf(prompts.VERDICTS))
        return reply.probabilities[0] if reply.probabilities else reply.text == prompts.VERDICTS[0]


def _unsure(drafts: Sequence[Draft]) -> Draft:
    distinct: dict[str, Reading] = {}
    for reading in (Reading.of(draft.program) for draft in drafts if draft.program):
        distinct.setdefault(reading.sentence, reading)
    offered = tuple(distinct.values())[:_MOST_READINGS]
    return replace(drafts[0], program=None, readings=offered) if drafts else Draft("", None)
