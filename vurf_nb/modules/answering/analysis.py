"""Questions about what is said. Whatever stands in quotation marks is in the transcript."""

import regex

from vurf_nb.errors import VurfError
from vurf_nb.language.topics import asks_whether_said, topic_of
from vurf_nb.language.words import QUOTATION, spoken_words
from vurf_nb.media.values.events import NOT_MENTIONED, Quotations
from vurf_nb.media.values.transcript import Cue, Transcript
from vurf_nb.models.chat import LanguageModel, Message, converse, is_small
from vurf_nb.models.retriever import Retriever
from vurf_nb.modules.answering.asking import answer
from vurf_nb.modules.speech.quoting import as_quotations, misheard
from vurf_nb.runtime.registry import module
from vurf_nb.speech.retrieval import bearing_on
from vurf_nb.speech.sentences import Sentence, key_sentences, sentences_of
from vurf_nb.support.doubts import Doubted
from vurf_nb.support.events import attach, note
from vurf_nb.support.options import match_value
from vurf_nb.support.templates import render
from vurf_nb.support.wording import clock

_MOST_CHARACTERS, _MOST_REPLY_TOKENS = 6000, 400
_MOST_QUOTED = 7


@module(
    aliases=["ANALYZE"],
    sentence=lambda step: step.question("“{query}” of {transcript}[ and {summary}]"),
)
def analyse(
    *,
    summary: str | None = None,
    transcript: Transcript | str,
    query: str,
    options: list[str] | None = None,
    who: bool = False,
    model: LanguageModel,
    retriever: Retriever,
) -> Doubted[str]:
    """Answer a question about what is said, by quoting the sentences that bear on it.

    A large model writes prose instead, whose quotations are checked. With `options` one is chosen.
    Both also draw on a `summary` of what is seen. `who` asks for the speaker, which only subtitles
    can tell.
    """
    given = transcript if isinstance(transcript, Transcript) else Transcript((Cue(transcript),))
    said = sentences_of(given.cues)
    seen = render("analyse_seen", summary=summary) + "\n\n" if summary else ""
    if not said:
        note("The transcript is empty" + (", so only the summary is used." if summary else "."))
        return answer(model, query, options, context=seen) if seen else Doubted("Nothing is said.")
    if who and not any(sentence.speaker for sentence in said):
        raise VurfError(
            "Voices cannot be told apart, and no subtitles name the speakers. Give a transcript "
            "whose lines begin with names, such as “Ann: …”, or ask what is said."
        )

    def shown(quoted: list[Sentence]) -> list[Sentence]:
        if events := as_quotations(quoted):
            attach(Quotations(events, query, given.source))
        return quoted

    if options or not (who or is_small(model)):
        excerpt = _excerpt(said, " ".join([query, *map(str, options or ())]), retriever)
        context = seen + render("analyse_said", transcript=excerpt)
        if not options and (prose := _checked_prose(model, query, context, said)):
            return Doubted(prose.value[0], [*prose.doubts, *misheard(shown(prose.value[1]))])
    if options and not is_small(model):
        return answer(model, query, options, context=context)
    found = _quoted(said, query, retriever)
    words = "\n".join(map(_cited, shown(found.value)))
    if options:
        chosen = answer(model, query, options, context=context)
        borne_out = match_value(words, list(map(str, options)))
        is_sure = borne_out is not None and str(options[borne_out]) == chosen.value
        doubt = "" if is_sure else "The words do not state this option, so it is the model's guess."
        return Doubted(chosen.value, [*chosen.doubts, doubt])
    is_unnamed = who and not all(sentence.speaker for sentence in found.value)
    doubts = [
        *found.doubts,
        *misheard(found.value),
        "The subtitles do not name this speaker." * is_unnamed,
    ]
    verdict = ("Yes: " if words else "No. ") * asks_whether_said(query)
    return Doubted(verdict + (words or NOT_MENTIONED), doubts)


def _quoted(said: list[Sentence], query: str, retriever: Retriever) -> Doubted[list[Sentence]]:
    found = bearing_on(query, [each.with_speaker for each in said], retriever)
    some = [said[at] for at in found.value]
    if len(some) > _MOST_QUOTED:
        note(f"Of {len(some)} sentences, these have most of the words that recur. QUOTE gives all.")
    return Doubted([some[at] for at in key_sentences(some, _MOST_QUOTED)], found.doubts)


def _excerpt(said: list[Sentence], query: str, retriever: Retriever) -> str:
    texts = [each.with_speaker for each in said]
    if (length := sum(map(len, texts))) <= _MOST_CHARACTERS:
        return " ".join(texts)
    note("The transcript is long, so the model read only the passages closest to the question.")
    count = max(3, len(texts) * _MOST_CHARACTERS // length)
    if not topic_of(query):
        return " … ".join(texts[at] for at in key_sentences(said, count))
    scores = retriever.relevance(topic_of(query), texts)
    best = sorted(range(len(texts)), key=lambda at: -scores[at])[: count // 4 + 1]
    return " … ".join(" ".join(texts[max(0, at - 1) : at + 2]) for at in sorted(best))


def _checked_prose(
    model: LanguageModel, query: str, context: str, said: list[Sentence]
) -> Doubted[tuple[str, list[Sentence]]] | None:
    """The reply, and the whole sentences that it quotes. None if it quotes what is not said."""
    prompt = f"{context}\n\n{render('analyse_prose', question=query)}"
    reply = converse(model, [Message("user", prompt)], max_tokens=_MOST_REPLY_TOKENS).text.strip()
    placed = [(word, at) for at, each in enumerate(said) for word in spoken_words(each.text)]
    whole, quoted = f" {' '.join(word for word, _ in placed)} ", set[int]()
    for quotation in QUOTATION.finditer(reply):
        for words in filter(None, map(spoken_words, regex.split(r"…|\.\.\.", quotation[0]))):
            if (found := whole.find(f" {' '.join(words)} ")) < 0:
                note("The model quoted words that are not said, so its answer was set aside.")
                return None
            first = whole.count(" ", 0, found)
            quoted |= {at for _, at in placed[first : first + len(words)]}
    doubt = "The model quotes nothing for this." * (not quoted and NOT_MENTIONED[:-1] not in reply)
    return Doubted((reply, [said[at] for at in sorted(quoted)]), doubt) if reply else None


def _cited(sentence: Sentence) -> str:
    when = "" if sentence.start_s is None else f" ({clock(sentence.start_s)})"
    return sentence._replace(text=f"“{sentence.text}”{when}").with_speaker
