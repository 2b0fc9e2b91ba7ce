"""Random exams, set in two columns with tables beside the questions, read back equal."""

import random
from contextlib import suppress

import pytest

from pipeline.errors import InputError
from pipeline.exams import read_exam
from tests.documents.pdf.builders import column, frame, hill, rule, table, write_pdf
from tests.exams.readings import brief

WORDS = ["臺灣", "河川", "港口", "稻米", "居民", "政府", "山脈", "貿易", "平原"]
LABELS = [["(A)", "(B)", "(C)", "(D)"], ["A.", "B.", "C.", "D."], list("①②③④")]
LEFTS, TOP, BOTTOM = (40, 310), 110, 760


def phrase(chance, least, most):
    return "".join(chance.choices(WORDS, k=chance.randint(least, most)))


def set_question(chance, number, labels):
    """Its lines, its table's rows and caption if it has one, and how it should be read."""
    rows, caption = [], None
    if chance.random() < 0.5:
        body = [[phrase(chance, 1, 2), str(chance.randint(10, 999))] for _ in range(3)]
        rows = [["項目", "數量"], *body[: chance.randint(1, 3)]]
        caption = chance.choice([None, f"表{number}"])
    opening = f"根據{caption or '右表'}，" if rows else "關於"
    stem = f"{opening}{phrase(chance, 2, 12)}，何者正確？"
    options = [phrase(chance, 1, 4) for _ in range(chance.randint(3, 4))]
    text, width = f"{number}.{stem}", 14 if rows else 24
    lines = [text[at : at + width] for at in range(0, len(text), width)]
    labelled = list(map(str.__add__, labels, options))
    step = 1 if rows else chance.choice([1, 2])
    lines += (" ".join(labelled[at : at + step]) for at in range(0, len(labelled), step))
    passage = "\n".join(filter(None, [caption, *map(" | ".join, rows)]))
    return lines, rows, caption, (stem, "|".join(options), None), passage


def write_exam(chance):
    labels, ruled, bordered = chance.choice(LABELS), chance.random() < 0.5, chance.random() < 0.3
    columns, top, expected, passages = [[]], TOP, [], []
    for number in range(1, chance.randint(9, 20)):
        lines, rows, caption, reading, passage = set_question(chance, number, labels)
        height = max(16 * len(lines), 18 * len(rows) + 22)
        if top + height > BOTTOM:
            columns.append([])
            top = TOP
        left = LEFTS[(len(columns) - 1) % 2]
        columns[-1] += column(lines, left, top) + table(left + 155, top + 6, rows, caption=caption)
        top += height + chance.choice([0, 8])
        expected.append(reading)
        passages.append(passage)
    pages = []
    for at in range(0, len(columns), 2):
        page = [each for own in columns[at : at + 2] for each in own]
        page += [(230, 50, "山海國小社會科期末評量"), (290, 815, str(at // 2 + 1))]
        page += [rule(298, 85, 298, 780)] * ruled + [frame(25, 85, 545, 695)] * bordered
        pages.append(chance.sample(page, len(page)) if chance.random() < 0.5 else page)
    return pages, expected, passages


@pytest.mark.parametrize("seed", range(25))
def test_a_random_pdf_reads_back_equal(tmp_path, seed):
    pages, expected, passages = write_exam(random.Random(seed))
    exam = read_exam(write_pdf(tmp_path / "exam.pdf", *pages))
    assert (brief(exam), exam.problems) == (expected, ())
    assert [item.question.passage for item in exam.items] == passages


@pytest.mark.parametrize("seed", range(5))
def test_stray_marks_give_questions_or_a_message(tmp_path, seed):
    chance = random.Random(seed)
    page = write_exam(chance)[0][0]
    for _ in range(40):
        x, y, width, height = (chance.randint(-20, most) for most in (600, 850, 200, 200))
        text = chance.choice(["圖1", "表(二)", "(A)", "（", "3.", "一、", "答案", "甲"])
        marks = [frame(x, y, width, height), rule(x, y, x + width, y), hill(x, y, width, height)]
        page.append(chance.choice([*marks, (x, y, text), (x, y, text)]))
    with suppress(InputError):
        assert read_exam(write_pdf(tmp_path / "exam.pdf", page)).items
