"""Blanks to learn from: written ones, and many more made from choice questions and claims."""

from __future__ import annotations

import json
import math
import random
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pipeline.evidence.blanks.spans import LONGEST_TERM, words_of
from pipeline.planning.negation import is_negated
from pipeline.planning.rewording import declarative
from pipeline.records import LETTERS
from pipeline.text.aligned import aligned
from pipeline.text.overlap import terms_of

Record = dict[str, Any]

GRADES = (2, 4, 12)
"""How often a term must have been an option for each grade. A key counts twice."""

_BLANK = "（　）"
_SPAN_QUESTIONS = 1200
_DISTRACTING_PARAGRAPHS = 4
_COMMONEST_TERM = 300
_WRITTEN_WEIGHT = 4.0
_KEEPS_HEAD, _KEEPS_VERB, _REWORDS = 0.25, 0.3, 0.3
_MEASURE = re.compile(
    r"(?:西元|民國|約)?([\d.,]+[萬億]?|[一二兩三四五六七八九十百千萬]+)[^\d]{1,4}"
)
_HEADS = "族溪河山節港城廟島湖縣市人法權院會線區教署局"


@dataclass(frozen=True, slots=True)
class Blank:
    stem: str
    key: str
    paragraphs: tuple[str, ...]
    weight: float = 1.0


def read_terms(annotations: Path) -> dict[str, int]:
    """The short options of questions that give no blank; else every key would be a known term."""
    counts: Counter[str] = Counter()
    for record in _records(*sorted(annotations.glob("written-*.jsonl"))):
        if not record.get("evidence") and "paragraph" not in record:
            for letter, option in zip(LETTERS, record.get("options", ()), strict=False):
                if len(option) > 1 and option.isalpha() and _is_name(option):
                    counts[aligned(option)] += 2 if letter == record["answer"] else 1
    return {term: bisect(GRADES, count) for term, count in counts.items() if count >= GRADES[0]}


def read_blanks(data: Path, annotations: Path, chance: random.Random) -> list[Blank]:
    books = (data / "ssqa/lessons/train.jsonl", *sorted(annotations.glob("lessons/*.jsonl")))
    lessons = {lesson["id"]: lesson["paragraphs"] for lesson in _records(*books)}

    def with_evidence(*paths: Path) -> Iterator[tuple[Record, list[str]]]:
        for record in _records(*paths):
            if record.get("paragraph"):
                yield record, [lessons[record["lesson"]][record["paragraph"] - 1]]
            elif record.get("evidence"):
                yield record, record["evidence"]

    made = []
    corpus = (data / "ssqa/train.jsonl", data / "ssqa/train-model-written.jsonl")
    for record, texts in with_evidence(*corpus, *sorted(annotations.glob("written-*.jsonl"))):
        if record["type"] == "single" and not is_negated(record["question"]):
            key = record["options"][LETTERS.index(record["answer"])]
            made.append(_from_question(record["question"], key, texts, chance))
    for group in _records(data / "claims/contrast-model-written.jsonl"):
        if group["kind"] in ("name", "date", "number"):
            made.append(
                _from_statement(group["true_before"], group["old"], [group["text"]], chance)
            )
    articles = _records(data / "reading/spans.jsonl")
    spans = [(article["text"], one) for article in articles for one in article["questions"]]
    for text, one in chance.sample(spans, _SPAN_QUESTIONS):
        made.append(_from_question(one["question"], one["answer"], [text], chance))

    blanks = [one for one in made if one and (_is_noun(one.key) or chance.random() < _KEEPS_VERB)]
    blanks = _reworded(blanks, chance) + [
        Blank(record["question"], record["answer"], tuple(texts), _WRITTEN_WEIGHT)
        for record, texts in with_evidence(annotations / "blanks.jsonl")
    ]
    return list(_with_distractors(blanks, [text for own in lessons.values() for text in own]))


def _from_question(
    stem: str, key: str, texts: Sequence[str], chance: random.Random
) -> Blank | None:
    if statement := declarative(stem, key):
        return _from_statement(statement, key, texts, chance)
    is_found = key not in stem and any(key in text for text in texts)
    return Blank(stem, key, tuple(texts)) if is_found and _is_name(key) else None


def _from_statement(
    text: str, key: str, texts: Sequence[str], chance: random.Random
) -> Blank | None:
    """Blank out the key. As in a teacher's blanks, a unit stays, and sometimes a head noun."""
    if text.count(key) != 1 or not _is_name(key):
        return None
    part = key
    if measure := _MEASURE.fullmatch(key):
        part = measure[1] if len(key) > 2 or key[0].isdigit() else key
    elif len(key) > 2 and chance.random() < _KEEPS_HEAD:
        part = key[: words_of(key)[-1].start] or key[: -1 if key[-1] in _HEADS else None]
    if not any(part in one for one in texts):
        return None
    return Blank(text.replace(key, key.replace(part, _BLANK, 1)), part, tuple(texts))


def _is_name(key: str) -> bool:
    """Whether a teacher would blank it out: a term or a number, not a phrase."""
    if not key.isalnum() or len(key) > LONGEST_TERM or "的" in key:
        return False
    return len(key) <= 4 or _is_noun(key[:2]) or len(set(words_of(key))) == 1


def _is_noun(key: str) -> bool:
    return words_of(key)[-1].tag not in "vdpcra"


def _reworded(blanks: Sequence[Blank], chance: random.Random) -> list[Blank]:
    """Swap some words for others at random, as made blanks copy more of the text than real ones."""
    cut = [[word.text for word in dict.fromkeys(words_of(one.stem))] for one in blanks]

    def is_content(word: str) -> bool:
        return len(word) > 1 and word.isalpha() and not re.search("[什哪何谁几称叫多]", word)

    pool = [word for words in cut for word in words if is_content(word)]
    stems = [
        "".join(
            chance.choice(pool) if is_content(w) and chance.random() < _REWORDS else w for w in own
        )
        for own in cut
    ]
    return [replace(blank, stem=stem) for blank, stem in zip(blanks, stems, strict=True)]


def _with_distractors(blanks: Iterable[Blank], paragraphs: Sequence[str]) -> Iterator[Blank]:
    """Add the other paragraphs that a search for the stem would bring."""
    holders = defaultdict(list)
    for place, text in enumerate(paragraphs):
        for term in terms_of(text):
            holders[term].append(place)
    for blank in blanks:
        scores: defaultdict[int, float] = defaultdict(float)
        for term in sorted(terms_of(blank.stem)):
            for place in holders[term] if len(holders[term]) < _COMMONEST_TERM else ():
                scores[place] += math.log(len(paragraphs) / len(holders[term]))
        best = sorted(scores, key=lambda place: -scores[place])[:_DISTRACTING_PARAGRAPHS]
        others = [paragraphs[place] for place in best]
        new = [
            one for one in others if not any(own in one or one in own for own in blank.paragraphs)
        ]
        yield replace(blank, paragraphs=(*blank.paragraphs, *new))


def _records(*paths: Path) -> Iterator[Record]:
    for path in paths:
        yield from map(json.loads, path.read_text(encoding="utf-8").splitlines())
