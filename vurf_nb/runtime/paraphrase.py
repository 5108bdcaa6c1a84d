"""Says in plain words what a program will do, so that a misreading is seen before the wait.

It is joined from the sentences that the modules declare, never from the instruction or by a model.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.language.sentences import WHOLE_VIDEO, Phrase, Wording
from vurf_nb.language.signature import Signature
from vurf_nb.media.values.transcript import Transcript
from vurf_nb.media.video import Video
from vurf_nb.runtime.registry import signatures

_DRAWN = "your drawn {}"


class _Known(dict[str, Phrase]):
    """The steps so far. Any other name is an input."""

    def __missing__(self, name: str) -> Phrase:
        if not name.startswith("VIDEO"):
            return Phrase(
                f"the {name.lower()}", kinds=(Transcript if name == "TRANSCRIPT" else list,)
            )
        noun = f"video {number}" if (number := name.removeprefix("VIDEO")) else WHOLE_VIDEO
        return Phrase(noun, kinds=(Video,), origin=noun)


def paraphrase(program: Program, drawn: Collection[str] = ()) -> str:
    """One sentence, such as "Blurs everything except the woman."

    `drawn` are the arguments that the user has drawn, such as "X.line".
    """
    if not program.statements:
        return ""
    known, declared = _Known(), signatures()
    for statement in program.statements[: program.result_index + 1]:
        for step, _, argument in (key.partition(".") for key in drawn):
            if step == statement.target:
                name = _DRAWN.format(argument)
                known[name] = Phrase(name)
                statement = replace(
                    statement, arguments=statement.arguments | {argument: Name(name)}
                )
        last = known[statement.target] = _phrase(statement, declared.get(statement.module), known)
    is_sought = last.noun[:1] == "“" and ", otherwise " not in last.noun
    verb = "says" if last.noun.startswith("whether") else "finds" if is_sought else "gives"
    text = ", then ".join(last.actions) or f"{verb} {last.noun}"
    text = text.replace(f"the line “{_DRAWN.format('line')}”", _DRAWN.format("line"))
    return f"{text[0].upper()}{text[1:]}."


def _phrase(
    statement: Statement, signature: Signature | None, known: Mapping[str, Phrase]
) -> Phrase:
    """A saved run may name a module that is not defined here."""
    defaults = {p.name: p.default for p in signature.parameters} if signature else {}
    step = Wording(statement.arguments, defaults, known)
    sentence = signature and signature.traits.get("sentence")
    if not (signature and sentence):
        given = ", ".join(step[argument] for argument in step.values)
        call = statement.module + (f" on {given}" if given else "")
        return Phrase(f"the result of {call}", step.phrase("video").then(f"runs {call}"))
    said = step.fill(sentence) if isinstance(sentence, str) else sentence(step)
    if isinstance(said, str):
        said = step.edit(said) if signature.returns == (Video,) else Phrase(said)
    like = signature.returns_like
    return replace(said, kinds=step.phrase(like).kinds if like else signature.returns)
