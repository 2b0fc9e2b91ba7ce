import pytest

from pipeline.web.work.pasted import as_paper
from pipeline.web.work.reading import Papers
from pipeline.web.work.saved import File

RIVER, PEAK = "濁水溪是最長的河。", "1900年有人登上玉山。"


def read(text):
    return Papers(File("貼上的題目", as_paper(text).encode())).read()


@pytest.mark.parametrize(
    "layout",
    [
        "{}\n{}",
        "1. {}\n\n2. {}",
        "1.{}2. {}",
        "(1) {}\n(2) {}",
        "① {}\r\n② {}",
        "• {}\n• {}",
        "一、是非題\n{}\n{}",
        "（　）1. {}\n（　）2. {}",
    ],
)
def test_statements_need_no_slot(layout):
    exam = read(layout.format(RIVER, PEAK))
    questions = [(item.question.type, item.question.stem) for item in exam.items]
    assert (questions, exam.problems) == ([("true_false", RIVER), ("true_false", PEAK)], ())


def test_each_kind_keeps_its_type_and_key_and_an_essay_is_no_statement():
    exam = read(
        f"1. 最高的山是哪一座？ (A)玉山 (B)雪山\n2. {RIVER}\n3. 最長的河是____。\n"
        "4. 請說明河川短促的原因。\n5. 為什麼夏季多雨？\n答案：1.A 2.○"
    )
    assert [item.question.type for item in exam.items] == ["single", "true_false", "fill_in"]
    assert [item.key.accepted for item in exam.items[:2]] == [("A",), ("T",)]
    assert [p.ids for p in exam.problems if p.kind == "unsupported"] == [("4",), ("5",)]


@pytest.mark.parametrize(
    "text",
    [
        "最長的河是哪一條？\n1. 淡水河\n2. 濁水溪",
        "一、問答題\n1. 臺灣河川的特色。",
        "題目\tA\tB\t答案\n最長的河？\t淡水河\t濁水溪\tB",
        "最長的河是哪一條？ (A)淡水河 (B)濁水溪",
    ],
)
def test_other_text_is_left_alone(text):
    assert as_paper(text) == text
