"""What the parsers say, and what they call a file."""

import pytest

from pipeline.errors import InputError
from pipeline.exams import read_questions
from tests.exams.readings import brief

PAPER = "1.哪條河最長？(A)淡水河(B)濁水溪"
RECORD = {"question": "哪條河最長？", "options": ["淡水河", "濁水溪"], "answer": "B"}


@pytest.mark.parametrize("text", [" ", "沒有題目", '{"question": '])
def test_errors_name_the_file_as_its_user_knows_it(read, text):
    with pytest.raises(InputError) as caught:
        read(text, "3f9a.txt", shown="期末考.txt")
    said = caught.value.words
    assert said.startswith("期末考.txt") and said.chinese.startswith("期末考.txt")
    assert "3f9a" not in said + said.chinese


def test_a_key_file_has_its_own_name(read):
    with pytest.raises(InputError, match=r"^答案\.txt: No keys"):
        read(PAPER, key="尚未公布", shown_key="答案.txt")
    exam = read(PAPER, key="1.B 2.A", shown="期末考.txt", shown_key="答案.txt")
    assert exam.summary().startswith("期末考.txt: 1 read (1 single)")
    assert exam.summary().chinese.startswith("期末考.txt：讀到 1 題（單選 1）")
    assert "key.txt" not in exam.summary()


def test_records_are_read_without_a_file():
    assert brief(read_questions([RECORD], "form")) == [("哪條河最長？", "淡水河|濁水溪", "B")]
    with pytest.raises(InputError, match=r"^form, question 2: .*outside the 2 options") as caught:
        read_questions([RECORD, RECORD | {"answer": "C"}], "form")
    assert caught.value.where.chinese == "form，第 2 題"
