"""The words of a text in any script, and when a word that is said is the one that is sought."""

import unicodedata
from functools import lru_cache

import regex

QUOTATION = regex.compile(r"""(?<!\d)["“«]([^"“”«»]+)["”»]?|(?<!\w)['‘](.+?)['’](?!\w)""")
"""Its words are in one of the two groups. Double quotes may be left open, as in a reply cut off."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"(?V1)[[{_UNSPACED}]--\p{{P}}]\p{{M}}*|[[\w--_]--[{_UNSPACED}]]+")
_INVISIBLE = regex.compile(r"[\p{Cf}\ufe0f\N{ARABIC TATWEEL}]")
# Marks that people leave out when they type. In other scripts a mark makes another letter.
_ACCENTS = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}\p{Hebrew}\p{Arabic}])\p{M}+|(?<=\p{Cyrillic})\u0301|(?<=\u0435)\u0308"
)
_STROKED = str.maketrans({"ø": "o\u0338", "ł": "l\u0338", "đ": "d\u0335", "ı": "i\u0335"})
_LETTER = regex.compile(r"\P{M}\p{M}*")
_SHORT_SYLLABLE = regex.compile("[^aeiou]*[aeiou][^aeiouwxy]")


def spoken_words(text: str) -> list[str]:
    """In lower case, with each mark apart from its letter. Unspaced scripts give each letter."""
    plain = unicodedata.normalize("NFKD", text).casefold().translate(_STROKED)
    return _WORD.findall(_INVISIBLE.sub("", plain.replace("\u200b", " ")))


def unaccented(word: str) -> str:
    return word if word.isascii() else _ACCENTS.sub("", word)


def has_accents_of(said: str, sought: str) -> bool:
    """So that "cafe" finds "café", but "año" does not find "ano"."""
    letters = zip(_LETTER.findall(said), _LETTER.findall(sought), strict=False)
    return all(set(typed[1:]) <= set(letter[1:]) for letter, typed in letters)


def is_word(said: str, sought: str, plural: bool = False) -> bool:
    """Both are from `spoken_words`. With `plural`, either may be the other's plural."""
    shorter, longer = sorted(map(unaccented, (said, sought)), key=len)
    endings = ("s", "es") if shorter.endswith(("s", "x", "z", "ch", "sh", "o")) else ("s",)
    is_plural = plural and len(shorter) > 3 and longer in (shorter + end for end in endings)
    return (shorter == longer or is_plural) and has_accents_of(said, sought)


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Without accents or English inflection, as in the first and last steps of Porter's stemmer.

    The steps between them would join different words, such as "organ" and "organization".
    """
    word = regex.sub(r"(?<=..)ie[sd]?$", "y", unaccented(word))
    word = regex.sub(r"(?<=..[^su])(?<!^new)s$", "", word)
    if verb := regex.fullmatch(r"([^aeiouy]*[aeiouy].*)(?:ing|(?<!e)ed)", word):
        word = regex.sub(r"(?<=..)([bdgmnprt])\1$", r"\1", verb[1])
        return f"{word}e" if _SHORT_SYLLABLE.fullmatch(verb[1]) else word
    return word if len(word) < 4 or _SHORT_SYLLABLE.fullmatch(word[:-1]) else word.removesuffix("e")


def is_in_another_script(text: str) -> bool:
    """Than the Latin one."""
    latin = ["LATIN" in unicodedata.name(c, "") for c in text if c.isalpha()]
    return 2 * sum(latin) < len(latin)
