"""What a question that is put to a model takes for granted, and what kind of answer it wants."""

from itertools import dropwhile, takewhile

from vurf_nb.language.literals.nouns import Noun, find_noun
from vurf_nb.language.literals.places import SIDES
from vurf_nb.language.literals.vocabulary import COLOURS, LINKS, RANKS, singulars
from vurf_nb.language.literals.words import Words, inflected, mentions, phrases, word_set

_BE = word_set("is are was were 's")
_DO = word_set("do does did will would can could has have had should")
_DEFINITE = word_set("the this that these those")
_REQUESTS = {
    f"you {verb}" for verb in word_set("tell say know describe name list count explain read")
}
_BEFORE_AN_OBJECT = inflected(
    "hold, wear, carry, carrie, ride, drive, feed, eat, drink, walk, pet, push, pull, throw"
)
_BEFORE_AN_OBJECT |= word_set(
    "in on at with near by behind beside under over above below inside outside to"
)
_ENDS_A_PHRASE = (
    LINKS
    | _DEFINITE
    | word_set("""
    's for about into onto off up down out back around towards away and or but if as than like when
    while after before during a an his her its their it him them some any ever still also then now
    again first last most made shown seen here be been so very more less too between ahead nearby
    taken held kept worn
""")
)
_DESCRIPTIONS = COLOURS.keys() | word_set("""
    light big large small little tall short long young old elderly blond blonde wooden plastic
""")
# These choose among things, and say nothing of how the thing looks.
_CHOICES = {*RANKS, *SIDES} | word_set("""
    other main same only two three four nearest closest biggest largest smallest tallest older
    younger bigger smaller taller next front
""")
_NOT_A_THING = word_set("""
    video clip scene film movie footage recording shot frame picture image view camera screen
    background foreground start beginning end middle centre center left right top bottom side front
    corner edge distance way time day night moment weather light lighting mood atmosphere story
    plot action activity event situation conversation discussion talk speech interview narrator
    speaker voice sound music audio song viewer audience cameraman photographer driver subject
    object thing item one setting location place area world rest answer question result problem
    colour color number speed direction air ground floor wall sky room outcome purpose reason
    tone attitude emotion feeling relationship topic joke group happening task process experiment
""")
# No picture shows whether someone is one of these.
_ROLES = word_set("""
    mother father mom mum dad parent son daughter brother sister sibling husband wife friend
    grandmother grandfather grandma grandpa couple family partner owner boss colleague neighbour
    neighbor stranger guest host visitor customer client passenger patient teacher student pupil
    instructor coach author artist actor actress presenter interviewer interviewee reporter vlogger
    winner loser leader victim suspect thief intruder participant user employee manager character
""")
_AT_THE_TIME_OF = word_set("after before while when until")
_TIMES = word_set("second minute moment while video clip end start beginning that this then")
_LONGEST_QUESTION = 300


def wants_yes_or_no(question: str) -> bool:
    words = Words.plain(question)
    is_one = "?" not in question.strip()[:-1] and "or" not in words.all
    return bool(words.take(_BE | _DO) and is_one and not words.take({"not", *_REQUESTS}))


def asks_if_it_happens(question: str) -> bool:
    """As "Does he wave?" and "Is he waving?" do. "Is the door open?" is about a state."""
    words = Words.plain(question)
    is_of_action = words.next in _DO or any(word.endswith("ing") for word in words.all)
    return wants_yes_or_no(question) and is_of_action


def wants_a_duration(question: str) -> bool:
    return bool(mentions(question, phrases("how long, how many seconds, how many minutes")))


def premise_of(question: str) -> str:
    """The event that it presumes: "he answers the phone", for "Who waves after he answers the
    phone?" and, as "he answer the phone", for "Why does he answer the phone?". Or else ""."""
    words = Words.plain(question[:_LONGEST_QUESTION], kept={",", "?", "."})
    if not (words.take({"why"}) and words.take(_DO | _BE)):
        words.at = 0
        if words.seek(_AT_THE_TIME_OF) and words.next in _BE | _DO:  # "When does he wave?"
            return ""
    clause = list(takewhile(lambda word: word not in ",?." and word not in _AT_THE_TIME_OF, words))
    has_verb = len(clause) > 1 + (clause[:1] in (["the"], ["a"]))
    is_a_time = any(word.isdigit() or word.removesuffix("s") in _TIMES for word in clause)
    return " ".join(clause) if has_verb and not is_a_time else ""


def subject_of(question: str) -> Noun | None:
    """The visible thing that it presumes: the car, for "Which way does the red car turn?".

    A wrong reading could deny a sound question, so wherever the wording is unclear there is none.
    """
    words = Words.plain(question[: _LONGEST_QUESTION + 1], kept={"'s"})
    if len(question) > _LONGEST_QUESTION or not (article := words.seek(_DEFINITE)) or words.at < 2:
        return None
    *asking, verb = words.all[: words.at - 1]
    is_property = words.all[words.at + 1 : words.at + 3] == ["of", "the"]  # "The colour of the".
    if asks_what_it_is := verb in _BE and asking in (["what"], ["which"], ["who"], ["how"]):
        words.at += 3 * is_property
    has_more = verb in _DO or (verb in _BE and (not asking or {"why", "when", "many"} & {*asking}))
    has_object = verb == "describe" or (
        asking[:1] in (["who"], ["what"]) and len(asking) < 4 and verb in _BEFORE_AN_OBJECT
    )
    if len(asking) > 4 or not (verb in _BE | _DO or has_object):
        return None
    noun, following = _thing_in(list(dropwhile(_CHOICES.__contains__, words)), bool(has_more))
    is_about_it = is_property or noun.labels or following == "'s" or _is_participle(following)
    if asks_what_it_is and not is_about_it:  # "What is the mood?"
        return None
    if article != "the" and not noun.labels:  # It may be a pronoun: "Does this show a dog?"
        return None
    named = [*noun.before, *noun.name.split()]
    is_unseen = any((_NOT_A_THING | _ROLES).intersection(singulars(word)) for word in named)
    is_unclear = any(not word.isalpha() or _is_participle(word) for word in named)
    return None if is_unseen or is_unclear or not 1 <= len(named) <= 2 else noun


def _thing_in(words: list[str], has_more: bool) -> tuple[Noun, str]:
    """The noun without its description, and the word after it. A verb follows if `has_more`."""
    words = list(dropwhile(_DESCRIPTIONS.__contains__, words))

    def goes_on(word: str) -> bool:
        return word not in _ENDS_A_PHRASE and not _is_participle(word) and not word.endswith("ly")

    phrase = (
        []
        if not words or words[0] in _ENDS_A_PHRASE
        else [words[0], *takewhile(goes_on, words[1:])]
    )
    following = "".join(words[len(phrase) : len(phrase) + 1])
    noun = find_noun(phrase)
    has_ended = noun.after or following in ("'s", "do", "be", "not")
    if has_more and noun.before and not (has_ended or noun.labels):
        # "The cat chase mice" cannot be told from "the coffee machine work".
        noun = find_noun(phrase[:1] if len(phrase) == 2 else [])
    return noun, noun.after[0] if noun.after else following


def _is_participle(word: str) -> bool:
    return (len(word) > 4 and word.endswith(("ing", "ed"))) or word == "made"
