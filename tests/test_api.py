import pytest

from pipeline import api
from pipeline.cli import demo


def test_the_main_job(tmp_path):
    api.build_index(tmp_path / "index", textbooks=str(demo.LESSONS))
    exam = api.read_exam(demo.EXAM)
    with api.TextbookQA(tmp_path / "index", reader="lexical") as qa:
        assert [answer.id for answer in qa.answer(exam)] == [i.question.id for i in exam.items]
        answer = qa.ask("達悟族住在哪一座島？", ["金門", "蘭嶼"])
    assert answer.answer == "B"
    assert "蘭嶼" in answer.evidence[0].support


@pytest.mark.parametrize(
    ("stem", "options"),
    [
        ("", ["甲", "乙"]),
        ("哪一個？", ["甲"]),
        ("哪一個？", ["甲", " "]),
        ("最高的山是哪一座？", []),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(demo_index, stem, options):
    with api.TextbookQA(demo_index, reader="lexical") as qa, pytest.raises(api.InputError):
        qa.ask(stem, options)
