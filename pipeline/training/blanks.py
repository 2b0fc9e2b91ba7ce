"""Fit the weights that rank a blank's spans: python -m pipeline.training.blanks DATA.

The blanks are made from choice questions and span questions, reworded as statements, and from
paraphrased claims whose deciding words are also in their text.
"""

from __future__ import annotations

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from pipeline.evidence.blanks.cloze import read_cloze
from pipeline.evidence.blanks.features import candidates
from pipeline.evidence.blanks.filling import WEIGHTS_FILE
from pipeline.evidence.blanks.spans import words_of
from pipeline.planning.rewording import declarative
from pipeline.records import LETTERS
from pipeline.text.overlap import terms_of

_BLANK = "（　）"
_LONGEST_KEY = 8
_SPAN_QUESTIONS = 1500
_DISTRACTING_PARAGRAPHS = 2
_KEEPS_HEAD = 0.25
_FEWEST_BLANKS = 12
_PENALTY = 4.0
_LEAST_WEIGHT = 0.03
_MEASURE = re.compile(
    r"(?:西元|民國|約)?([\d.,]+[萬億]?|[一二兩三四五六七八九十百千萬]+)[^\d]{1,4}"
)
_HEADS = "族溪河山節港城廟島湖縣市人法權院會線區教署局"


@dataclass(frozen=True, slots=True)
class Blank:
    stem: str
    key: str
    paragraphs: tuple[str, ...]


def make_blank(
    statement: str, key: str, texts: Sequence[str], chance: random.Random
) -> Blank | None:
    """Blank out the key. As in a teacher's blanks, a unit stays, and sometimes a head noun."""
    if statement.count(key) != 1 or not key.isalnum() or len(key) > _LONGEST_KEY:
        return None
    if measure := _MEASURE.fullmatch(key):
        part = measure[1] if len(key) > 2 or key[0].isdigit() else key
    elif len(key) > 2 and chance.random() < _KEEPS_HEAD:
        part = key[: words_of(key)[-1].start] or key[: -1 if key[-1] in _HEADS else None]
    else:
        part = key
    if not any(part in text for text in texts):
        return None
    return Blank(statement.replace(key, key.replace(part, _BLANK, 1)), part, tuple(texts))


def read_blanks(data: Path, annotations: Path, chance: random.Random) -> list[Blank]:
    lessons = {
        lesson["id"]: lesson["paragraphs"]
        for path in (
            data / "ssqa/lessons/train.jsonl",
            *sorted(annotations.glob("lessons/*.jsonl")),
        )
        for lesson in _records(path)
    }
    made = []
    questions = (data / "ssqa/train.jsonl", data / "ssqa/train-model-written.jsonl")
    for path in (*questions, *sorted(annotations.glob("written-*.jsonl"))):
        for record in _records(path):
            if record["type"] == "single" and record.get("evidence"):
                key = record["options"][LETTERS.index(record["answer"])]
                statement = declarative(record["question"], key) or ""
                texts = _with_others(
                    record["evidence"], lessons.get(record["lesson"], []), statement
                )
                made.append(make_blank(statement, key, texts, chance))
    for group in _records(data / "claims/contrast-model-written.jsonl"):
        if group["kind"] in ("name", "date", "number", "meaning"):
            made.append(make_blank(group["true_before"], group["old"], [group["text"]], chance))
    spans = [
        make_blank(declarative(one["question"], one["answer"]) or "", one["answer"], [text], chance)
        for record in _records(data / "reading/spans.jsonl")
        for text, one in ((record["text"], one) for one in record["questions"])
    ]
    return [*filter(None, made), *chance.sample(list(filter(None, spans)), _SPAN_QUESTIONS)]


def fit(blanks: Sequence[Blank]) -> dict[str, float]:
    """Maximise the chance of the key among all the spans of its blank, with an L2 penalty."""
    names: dict[str, int] = {}
    seen: Counter[str] = Counter()
    # Spans share rows of features, so the table is kept as two factors: spans by rows by names.
    columns, values, row_ends = [], [], [0]
    rows_of_spans: list[list[int]] = []
    right: list[bool] = []
    starts = []
    for blank in blanks:
        found = candidates(read_cloze(blank.stem), blank.paragraphs, [1.0] * len(blank.paragraphs))
        if not any(one.text == blank.key for one in found):
            continue
        rows = {id(row): row for one in found for row in one.parts}
        numbers = {key: len(row_ends) - 1 + place for place, key in enumerate(rows)}
        for row in rows.values():
            columns += [names.setdefault(name, len(names)) for name in row]
            values += row.values()
            row_ends.append(len(columns))
        seen.update({name for row in rows.values() for name in row})
        starts.append(len(right))
        rows_of_spans += ([numbers[id(row)] for row in one.parts] for one in found)
        right += (one.text == blank.key for one in found)
    kept = [name for name in names if seen[name] >= _FEWEST_BLANKS]
    table = csr_matrix((np.array(values, np.float32), columns, row_ends))
    table = table[:, [names[name] for name in kept]]
    parts, is_right = np.array(rows_of_spans), np.array(right)
    owner = np.repeat(np.arange(len(starts)), np.diff([*starts, len(right)]))

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = (table @ weights.astype(np.float32))[parts].sum(axis=1, dtype=np.float64)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-30
        every, keys = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts)
        error = odds / every[owner] - odds * is_right / keys[owner]
        by_row = np.bincount(parts.ravel(), np.repeat(error, parts.shape[1]), table.shape[0])
        total = np.log(every / keys).sum() + _PENALTY / 2 * weights @ weights
        return float(total), table.T @ by_row.astype(np.float32) + _PENALTY * weights

    best = minimize(loss, np.zeros(len(kept)), jac=True, method="L-BFGS-B", options={"maxiter": 90})
    weights = zip(kept, map(float, best.x), strict=True)
    return {name: round(w, 2) for name, w in sorted(weights) if abs(w) >= _LEAST_WEIGHT}


def _with_others(evidence: list[str], lesson: list[str], statement: str) -> list[str]:
    """The evidence, and the lesson's other paragraphs that a search would also bring."""
    others = [text for text in lesson if not any(one in text or text in one for one in evidence)]
    others.sort(key=lambda text: -len(terms_of(text) & terms_of(statement)))
    return [*evidence, *others[:_DISTRACTING_PARAGRAPHS]]


def _records(path: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, path.read_text(encoding="utf-8").splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the data sets")
    parser.add_argument("--annotations", type=Path, default=Path("annotations/training"))
    arguments = parser.parse_args()
    blanks = read_blanks(arguments.data, arguments.annotations, random.Random(0))
    weights = fit(blanks)
    WEIGHTS_FILE.write_text(json.dumps(weights, ensure_ascii=False, indent=0) + "\n", "utf-8")
    print(f"{len(weights):,} weights from {len(blanks):,} blanks")


if __name__ == "__main__":
    main()
