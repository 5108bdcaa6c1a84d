"""Grammars, in llguidance's Lark, in which only valid programs can be written."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from vurf_nb.language.expression_types import Types
from vurf_nb.language.program import Statement
from vurf_nb.language.signature import Signature
from vurf_nb.models.chat import Grammar
from vurf_nb.planning.anchors import Anchors
from vurf_nb.planning.calls import ANY_TEXT, Call, open_call, shown_calls
from vurf_nb.planning.copying import MOST_WORDS_COPIED, text_pattern, word_terminals
from vurf_nb.planning.phrases import Phrase
from vurf_nb.planning.rules import BITS, PLAIN, Line, Rules
from vurf_nb.planning.shots import Shot

LINE_FORMAT = Grammar(
    rf"""
start: step ("\n" step){{0,5}}
step: NAME "=" NAME "(" argument ("," argument){{0,3}} ")"
argument: /[a-z_]{{1,20}}/ "=" (NAME | /[0-9]{{1,4}}(\.[0-9]{{1,2}})?/ | {ANY_TEXT})
NAME: /[A-Z][A-Z0-9_]{{0,30}}/
"""
)
"""Any steps at all, with modules that need not exist."""


def copying_grammar(
    shots: Sequence[Shot], anchors: Anchors, instruction: Phrase, inputs: Mapping[str, type]
) -> Grammar | None:
    """For a small model: the steps that the shots show, with texts from the instruction.

    The model picks the steps, their order and the words.
    """
    copyable = 0 < len(instruction.words) <= MOST_WORDS_COPIED

    def text(shot: Shot, line: Statement, name: str) -> str:
        return text_pattern(anchors.ways(shot, line, name, instruction)) if copyable else ANY_TEXT

    steps: list[Line] = []
    for shot in _agreeing(shots):
        lines = shot.program.statements
        calls = [list(shown_calls(shot, line, instruction, text)) for line in lines]
        if all(calls):  # Else the instruction's figures break a module's rule.
            for line, its_calls in zip(lines, calls, strict=True):
                returns = _returns(shot.signatures[line.module])
                steps += [Line(line.target, returns, c, line is lines[-1]) for c in its_calls]
    if not steps or len({(step.target, step.returns) for step in steps}) > BITS:
        return None
    return Grammar(Rules(steps, inputs).lark() + (word_terminals(instruction) if copyable else ""))


def open_grammar(
    signatures: Mapping[str, Signature],
    shots: Sequence[Shot],
    library: Iterable[Shot],
    instruction: Phrase,
    inputs: Mapping[str, type],
) -> Grammar:
    """For a larger model: every module, with any text.

    A rule across arguments has no place in a grammar, so a module with one is offered in the
    forms that the library shows, as far as they keep that rule.
    """
    calls: dict[str, list[Call]] = {}
    for shot in library:
        for line in (line for line in shot.program.statements if signatures[line.module].rule):
            found = shown_calls(shot, line, instruction, lambda *_: ANY_TEXT)
            calls.setdefault(line.module, []).extend(map(_rewirable, found))
    steps = [
        Line(target, returns, call)
        for target, returns in _open_names(signatures, shots, inputs)
        for name, signature in signatures.items()
        if _returns(signature) == returns
        for call in dict.fromkeys(calls.get(name, [open_call(signature, instruction)]))
    ]
    return Grammar(Rules(steps, inputs).lark())


def _agreeing(shots: Sequence[Shot]) -> Iterator[Shot]:
    """The shots whose steps can be mixed: a name is given once, and always to the same type."""
    types: dict[str, Types] = {}
    for shot in shots:
        *lines, last = shot.program.statements
        own = {line.target: shot.signatures[line.module].returns for line in lines}
        if len({*own, last.target}) > len(lines) and types | own == own | types:
            types |= own
            yield shot


def _returns(signature: Signature) -> Types:
    """A value whose type is known only at run time is taken to be a plain one."""
    return PLAIN if object in signature.returns else signature.returns


def _rewirable(call: Call) -> Call:
    return replace(call, arguments=tuple((n, replace(v, name="")) for n, v in call.arguments))


def _open_names(
    signatures: Mapping[str, Signature], shots: Sequence[Shot], inputs: Mapping[str, type]
) -> list[tuple[str, Types]]:
    """The shots' names, then ANSWER and numbered names for each type, as far as the bits go."""
    kinds = dict.fromkeys(_returns(signature) for signature in signatures.values())
    shown = [line for shot in reversed(shots) for line in shot.program.statements]
    names = [(line.target, _returns(signatures[line.module])) for line in shown][: BITS // 2]
    names += [("ANSWER", returns) for returns in kinds]
    for number in range(1, BITS):
        stems = ("VALUE" if len(returns) > 1 else returns[0].__name__.upper() for returns in kinds)
        names += [(f"{stem}_{number}", returns) for stem, returns in zip(stems, kinds, strict=True)]
    return [pair for pair in dict.fromkeys(names) if pair[0] not in inputs][:BITS]
