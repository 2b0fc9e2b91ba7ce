"""The ways in which an answer is written."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from pipeline.records import LETTERS

_TRUE = "正確|正确|對|对|(?i:true)|[○◯〇OＯΟo√✓✔ˇVＶvTＴ]"
_FALSE = "錯誤|错误|錯|错|(?i:false)|[╳×XＸΧx✕✖✗✘ㄨ]"
TRUTH = f"(?:{_TRUE}|{_FALSE})"
VOID = "(?:[一均]律?[給给]分|送分|不[計计]分)"
LETTER = "[A-LＡ-Ｌ]"
_JOIN = "(?: ?[、,，或和/／#＃|] ?| )?"
_LETTERED = f"(?:[(（] ?{LETTER} ?[)）]|{LETTER})"
_NUMBERED = "[(（] ?[①-⑩\\d] ?[)）]"
CHOICES = (
    f"(?:{_LETTERED}(?:{_JOIN}{_LETTERED}(?![a-z])){{0,11}}(?:[(（]或 ?{LETTER}[)）])?"
    f"|{_NUMBERED}(?:{_JOIN}{_NUMBERED}){{0,9}}|[①-⑩](?:{_JOIN}[①-⑩]){{0,9}})"
)
VALUE = f"(?:{VOID}|{TRUTH}(?![A-Za-z])|[(（] ?{TRUTH} ?[)）]|{CHOICES}(?![A-Za-z]))"
STEMS = "甲乙丙丁戊己庚辛壬癸"
ZHUYIN = "ㄅㄆㄇㄈㄉㄊㄋㄌㄍㄎㄏㄐ"
WRITTEN_MARKS = ("／", "/", "略")

_IS_TRUE = re.compile(f"{_TRUE}|是|(?i:t|y|yes)")
_IS_FALSE = re.compile(f"{_FALSE}|[否非]|不[對对]|不正[確确]|(?i:f|n|no)")
_VOID = re.compile(f"(?:本[題题])?{VOID}")
_EITHER = re.compile("或|/|\\bor\\b")
_ALL_SCORE = re.compile("者?[均皆都](?:可|[給给]分|[對对])")
_NAMED = re.compile(r"\(?([A-Z]|\d)(?:\)|[.、: ]|(?=[(\u3400-\u9fff]))\s*+(.+)", re.DOTALL)
_PUNCTUATION = re.compile(r"[\s()\[\]【】'\"、,;.。和與与及|#+&]|選項|选项")
_NUMBERS = re.compile(r"\d{1,6}(?:\.0)?(?:[\s,、;]+\d{1,2})*")


def truth_of(key: str) -> str | None:
    """T or F, if the key is one of the many marks for them."""
    mark = key.strip(" \u3000()（）。.").replace("Ｆ", "F")
    return "T" if _IS_TRUE.fullmatch(mark) else "F" if _IS_FALSE.fullmatch(mark) else None


def is_void(key: str) -> bool:
    return bool(_VOID.match(key.strip("()（） ")))


def numbers_in(key: str) -> list[int]:
    """The key's numbers, if it holds nothing else; the file must say what they count from."""
    key = key.strip()
    if not _NUMBERS.fullmatch(key):
        return []
    return [int(number) for number in re.findall(r"\d+", key.removesuffix(".0"))]


def choices_of(key: str, options: Sequence[str], first_index: int | None) -> tuple[str, ...]:
    """The answers that score, as letters; none if the key does not name these options.

    Without `first_index`, a number is an option's text.
    """
    key = key.strip()
    if len(key) == 1 and (letter := unicodedata.normalize("NFKC", key)) in LETTERS[: len(options)]:
        return (letter,)
    if first_index is not None and (numbers := numbers_in(key)):
        # 134 is three options, since no question has that many.
        digits = [int(digit) for digit in str(numbers[0])] if numbers[0] > len(options) else []
        numbers = digits if len(numbers) == 1 < len(digits) == len(set(digits)) else numbers
        return _letters([number - first_index for number in numbers], len(options))
    plain = [_plain(option) for option in options]
    if _plain(key) in plain:
        return (LETTERS[plain.index(_plain(key))],)
    if labelled := _labelled(key, options):
        return labelled
    key, all_score = _ALL_SCORE.subn("", unicodedata.normalize("NFKC", _circled_as_letters(key)))
    answers = [_answer(each, len(options)) for each in _EITHER.split(key)]
    if all_score and len(answers) == 1:
        return tuple("".join(answers[0]))
    return tuple(dict.fromkeys(answer[0] for answer in answers)) if all(answers) else ()


def differ(one: str, other: str) -> bool:
    """Whether two keys, however each is written, surely name different answers."""
    options = [f"option {letter}" for letter in LETTERS[:12]]
    readings = {truth_of(key) or choices_of(key, options, 1) for key in (one, other)}
    return len(readings) > 1 and () not in readings


def _labelled(key: str, options: Sequence[str]) -> tuple[str, ...]:
    """(A) 玉山 or A(对): a label with its own option's words, which may be cut short or glossed."""
    named = _NAMED.fullmatch(unicodedata.normalize("NFKC", re.sub("^([①-⑨])", r"(\1)", key)))
    letter = _answer(named[1], len(options)) if named else ()
    if not named or not letter:
        return ()
    if truth_of(named[2]) == "T":
        return letter
    said, texts = _words(named[2]), [_words(option) for option in options]
    own = texts[LETTERS.index(letter[0])]
    akin = said and own and said not in texts and (said.startswith(own) or own.startswith(said))
    return letter if said == own or (akin and not re.search(r"[A-L][).、]", named[2])) else ()


def _words(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text))).casefold()


def _answer(key: str, count: int) -> tuple[str, ...]:
    marks = _PUNCTUATION.sub("", key).upper()
    for series in (LETTERS, "123456789", STEMS, ZHUYIN):
        if marks and set(marks) <= set(series) and len(set(marks)) == len(marks):
            return _letters([series.index(mark) for mark in marks], count)
    return ()


def _letters(indexes: Sequence[int], count: int) -> tuple[str, ...]:
    if not all(0 <= index < count for index in indexes):
        return ()
    return ("".join(LETTERS[index] for index in sorted(set(indexes))),)


def _circled_as_letters(key: str) -> str:
    return re.sub("[①-⑩]", lambda match: LETTERS[ord(match[0]) - ord("①")], key)


def _plain(text: str) -> str:
    return "".join(text.split()).rstrip("。").casefold()
