"""How well `check` finds planted faults: python -m benchmarks.checking DATA [--only PART]"""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import reading_sets as sets
from benchmarks.remembering import Remembering
from pipeline.answering.answerer import Answerer
from pipeline.checking.auditor import Auditor
from pipeline.checking.records import Audit, Finding
from pipeline.cli.output import with_progress
from pipeline.configuration import Configuration
from pipeline.engine import Engine
from pipeline.evidence.gold import holds_gold
from pipeline.evidence.sources import NoEvidence
from pipeline.exams import read_exam
from pipeline.files import json_lines, write_text
from pipeline.models.loading import load_model
from pipeline.planning.plan import Switches, make_plan
from pipeline.records import Answer, Item, Key, Question, QuestionType
from pipeline.text.folding import sentences
from pipeline.training.calibration.question_sets import RETRIEVED
from pipeline.training.calibration.study import Study

Answered = Sequence[tuple[Item, Answer]]
_PLANTINGS = 20


def wrong_keys(arguments: argparse.Namespace) -> Iterator[str]:
    """An answer does not depend on the key, so one reading serves every planting."""
    model = load_model(arguments.reader, arguments.model)
    with ExitStack() as stack:
        questions = sets.question_sets(arguments.data, arguments.indexes, stack)
        reader = stack.enter_context(Remembering.kept_in(arguments.indexes, model.reader))
        answerer = Answerer(replace(model, reader=reader), NoEvidence())
        answered = Study(answerer, questions, with_progress).cross_validate()
    dev, teacher = answered[RETRIEVED], answered[sets.TEACHER]
    yield "| Bank | Wrong keys | Read first | Found there: mean (least) | " + (
        "`key_contradicted` on wrong keys | on right keys: mean (most) |\n|---|---|---|---|---|---|"
    )
    yield _planted("SSQA dev", dev, round(0.1 * len(dev)), round(0.15 * len(dev)))
    yield _planted("Teacher's paper", teacher, 20, 30)
    for name, bank in (("SSQA dev", dev), ("Teacher's paper", teacher)):
        found = [finding for one in _audit(bank).checked for finding in one.findings]
        counts = ", ".join(f"{found.count(kind)} {kind}" for kind in Finding if kind in found)
        yield f"\n{name}, with its {len(bank)} keys as they are: {counts}."


def editions(arguments: argparse.Namespace) -> Iterator[str]:
    """Each half of the edits in turn, with the lexical reader: evidence is traced by its words."""
    data, folder = arguments.data, arguments.indexes
    edits = sets.records(data / "probes/edits.jsonl")
    statements = [
        Item(
            Question(edit["id"], edit["statement"], type=QuestionType.TRUE_FALSE),
            Key((edit["answer_original"],)),
        )
        for edit in edits
    ]
    dev = [item for item in read_exam(data / "ssqa/dev.jsonl").items if item.evidence]
    lessons, new = data / "ssqa/lessons", folder / "half-revised.jsonl"
    given = Configuration(
        reader="lexical", textbooks=(new, lessons / "train.jsonl"), previous=(lessons,)
    )
    yield "| Edits | Statements touched | Other statements | SSQA dev, evidence unedited |"
    yield "|---|---|---|---|"
    for name, half in (("Odd", edits[::2]), ("Even", edits[1::2])):
        write_text(new, "".join(json_lines(sets.revised_lessons(data, half))))
        edited = list(_edited_sentences(data, half))
        unedited = [item for item in dev if not _rests_on(item, edited)]
        with Engine(given) as engine:
            checked = engine.check([*statements, *unedited], progress=with_progress).checked
        changed = {one.item for one in checked if Finding.EVIDENCE_CHANGED in one.findings}
        found = {one.item for one in checked if one.changes}
        applied = {edit["id"] for edit in half}
        touched = {one for one in statements if one.question.id in applied}
        others = set(statements) - touched
        shares = _share(touched, changed), _share(others, found), _share(set(unedited), found)
        yield f"| {name} | {' | '.join(shares)} |"


def main() -> None:
    parts = {"keys": wrong_keys, "editions": editions}
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder of the data sets")
    add("--only", choices=parts)
    add("--reader", choices=("bert", "genmc", "lexical"), default="bert")
    add("--model", help="a trained reader (default: the shipped one)")
    add("--indexes", type=Path, default=Path("indexes"), help="where indexes and scores are kept")
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        print("\n".join(parts[name](arguments)), end="\n\n", flush=True)


def _planted(name: str, answered: Answered, count: int, first: int) -> str:
    found, caught, accused = [], [], []
    for seed in range(_PLANTINGS):
        chance = random.Random(seed)
        places = set(chance.sample(range(len(answered)), count))
        bank = [
            (_with_wrong_key(item, chance) if at in places else item, answer)
            for at, (item, answer) in enumerate(answered)
        ]
        wrong, audit = {answered[at][0].question.id for at in places}, _audit(bank)
        found.append(sum(one.item.question.id in wrong for one in audit.by_doubt[:first]))
        flagged = {
            one.item.question.id
            for one in audit.checked
            if Finding.KEY_CONTRADICTED in one.findings
        }
        caught.append(len(flagged & wrong) / count)
        accused.append(len(flagged - wrong) / (len(answered) - count))
    return (
        f"| {name} | {count} of {len(answered)} | {first} "
        f"| {fmean(found):.1f}, {fmean(found) / count:.1%} ({min(found)}) "
        f"| {fmean(caught):.1%} | {fmean(accused):.1%} ({max(accused):.1%}) |"
    )


def _with_wrong_key(item: Item, chance: random.Random) -> Item:
    """Another option, or in multiple selection one letter more or fewer."""
    assert item.key
    key, letters = item.key.accepted[0], make_plan(item.question).letters
    others = list(letters)
    if item.question.type is QuestionType.MULTIPLE:
        others = ["".join(sorted(set(key) ^ {letter})) for letter in letters]
    wrong = chance.choice([one for one in others if one and one not in item.key.accepted])
    return replace(item, key=Key((wrong,)))


def _audit(answered: Answered) -> Audit:
    auditor = Auditor(lambda _: (answer for _, answer in answered), {}, Switches())
    return auditor.audit([item for item, _ in answered])


def _edited_sentences(data: Path, edits: Sequence[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """Each sentence that the edits alter, with its lesson."""
    for old, new in zip(*(sets.revised_lessons(data, made) for made in ((), edits)), strict=True):
        for before, after in zip(old["paragraphs"], new["paragraphs"], strict=True):
            yield from (
                (old["id"], one) for one in sentences(before) if one not in sentences(after)
            )


def _rests_on(item: Item, edited: Sequence[tuple[str, str]]) -> bool:
    gold = item.evidence or ()
    return any(lesson == item.lesson and holds_gold(text, gold) for lesson, text in edited)


def _share(items: set[Item], found: set[Item]) -> str:
    return f"{len(items & found)} of {len(items)} ({len(items & found) / len(items):.1%})"


if __name__ == "__main__":
    main()
