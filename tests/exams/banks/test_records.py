"""Tables, JSON, GIFT, and this project's own format."""

import json

import pytest
from pyarrow import Table, parquet

from pipeline.errors import InputError
from pipeline.exams import item_to_json, read_exam
from pipeline.records import Flag, Item, Key, Question, QuestionType
from tests.documents.builders import write_xlsx
from tests.exams.readings import RIVERS, brief, keys

STEM = "哪條河最長？"
OPTIONS = RIVERS.split("|")
ROW = f"{STEM},淡水河,濁水溪,高屏溪"
GOOD = {"id": "1", "question": STEM, "options": OPTIONS, "answer": "B"}


def lines(*records):
    return "\n".join(each if isinstance(each, str) else json.dumps(each) for each in records)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"Question,A,B,C,D,Answer\n{ROW},,B"),
        ("a.csv", f"期末考題庫\n\nQUESTION,a,b,c,ANSWER\n\n{ROW},b\n,,,,"),
        ("a.csv", f"題目,選項1,選項2,選項3,答案\n{ROW},2".replace(",", ";")),
        ("a.tsv", f"題目,選項A,選項B,選項C,正確答案\n{ROW},濁水溪".replace(",", "\t")),
        ("a.txt", f"題目,A,B,C,答案\n{ROW},B".replace(",", "\t")),
        ("a.md", f"|題目|A|B|C|答案|\n|-|-|-|-|-|\n|{ROW},B|".replace(",", "|")),
        ("a.csv", f"{ROW},B"),
        ("a.csv", f',content.A,content.Q\n0,B,"3. {STEM}\n(A)淡水河 (B)濁水溪 (C)高屏溪"'),
        ("a.csv", f"題目,選項,答案\n{STEM},A.淡水河 B.濁水溪 C.高屏溪,B"),
        ("a.csv", f"題目,選項,答案\n{STEM},{RIVERS},B"),
        ("a.csv", f'question,choices,answer\n{STEM},"{OPTIONS}",B'),
        ("a.json", json.dumps([GOOD | {"answer": "濁水溪"}], indent=2)),
        (
            "a.json",
            json.dumps({"data": [GOOD | {"options": dict(zip("ABC", OPTIONS, strict=True))}]}),
        ),
        (
            "a.jsonl",
            lines({"題目": STEM, "選項": ["A.淡水河", "B.濁水溪", "C.高屏溪"], "答案": "B"}),
        ),
        ("a.gift", f"// 地理\n::題1::{STEM}{{~淡水河 =濁水溪#對了 ~高屏溪}}"),
        ("a.txt", f"{STEM} {{\n~淡水河\n=濁水溪\n~高屏溪\n}}"),
    ],
    ids=lambda value: value[:6],
)
def test_every_container_reads_the_same(read, name, text):
    exam = read(text, name)
    assert (brief(exam), exam.problems) == ([(STEM, RIVERS, "B")], ())


def test_a_workbook_has_a_sheet_for_each_type(tmp_path):
    sheets = {
        "是非題": [["三年級題庫"], ["題目", "答案"], ["臺灣是島。", True]],
        "多選題": [["題目", "A", "B", "答案"], ["哪些是年份？", 1624, "昨天", "A"]],
        "問答題": [["題目", "答案"], ["為什麼？", "略"]],
    }
    exam = read_exam(write_xlsx(tmp_path / "bank.xlsx", sheets))
    assert brief(exam) == [("臺灣是島。", "", "T"), ("哪些是年份？", "1624|昨天", "A")]
    assert exam.items[1].question.type is QuestionType.MULTIPLE
    assert [(p.kind, p.place) for p in exam.problems] == [("unsupported", "sheet 問答題, row 2")]


def test_parquet(tmp_path):
    table = Table.from_pylist([{"question": STEM, "choices": OPTIONS, "answer": 0}])
    parquet.write_table(table, tmp_path / "a.parquet")
    assert brief(read_exam(tmp_path / "a.parquet")) == [(STEM, RIVERS, "A")]


def test_gift_statements_weights_and_escapes(read):
    exam = read(
        "玉山在臺灣。{TRUE}\n\n比例尺 1\\:5？{~%50%大 ~%50%近 ~%-100%小}\n\n為何？{}", "a.gift"
    )
    assert brief(exam) == [("玉山在臺灣。", "", "T"), ("比例尺 1:5？", "大|近|小", "AB")]
    assert [problem.kind for problem in exam.problems] == ["unsupported"]


def test_the_whole_file_decides_what_numeric_answers_count_from(read):
    def exam(*answers, **settings):
        records = [{"question": STEM, "choices": OPTIONS, "answer": each} for each in answers]
        return keys(read(json.dumps(records), "a.json", **settings))

    assert (exam(1, 0), exam(1, 3)) == (["B", "A"], ["A", "C"])
    assert exam(1, 2, first_index=0) == ["B", "C"]
    with pytest.raises(InputError, match="from 0 or from 1") as caught:
        exam(1, 2)
    assert caught.value.words.settings == ("first_index",)


def test_the_layout_of_the_papers_corpus(read):
    record = {
        "qid": "PubZ-G5a-0101-03-000001",
        "qtext": STEM,
        "paragraphs": ["臺灣多山。", "濁水溪最長。"],
        "supporting_paragraphs_index": [1],
        "choice": [f"{number}:{option}\n" for number, option in enumerate(OPTIONS, 1)],
        "answer": 1,
    }
    exam = read(json.dumps([record]), "a.json")
    assert brief(exam) == [(STEM, RIVERS, "B")]
    assert (exam.items[0].lesson, exam.items[0].evidence) == ("PubZ-G5a-0101", ("濁水溪最長。",))


def test_a_bad_row_does_not_stop_the_rest(read):
    exam = read(f"Question,A,B,C,Answer\n{ROW},B\n誰？,甲,,丙,A\n{ROW},多,餘", "a.csv")
    assert (len(exam.items), [p.place for p in exam.problems]) == (1, ["row 3", "row 4"])


def test_items_read_back_equal(read):
    items = (
        Item(Question("a", "如附圖 ⼭", ("A.甲", "B.甲", "B.甲")), Key(("A", "C")), "G5", ()),
        Item(Question("b", "", ("1", "2"), QuestionType.MULTIPLE, "短文", True), Key(("AB",))),
        Item(
            Question("c", "是島。", (), QuestionType.TRUE_FALSE), Key(("F",)), "", ("證據",), "因為"
        ),
        Item(Question("d", "誰？", ("B", "A"), flags=(Flag.NEEDS_FIGURE,)), Key(())),
        Item(Question("e", "誰？", ("甲", "乙"), negated=False), explanation="故選A"),
    )
    assert read(lines(*(item_to_json(i) | {"extra": 1} for i in items)), "a.jsonl").items == items


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('{"id": "2", "question": ', "not valid JSON"),
        ("[1]", "not a JSON object"),
        (GOOD, "already used on line 1"),
        (GOOD | {"id": "2", "answer": "D"}, "outside the 3 options"),
        (GOOD | {"id": "2", "answer": "AC", "type": "single"}, "multiple"),
        (GOOD | {"id": "2", "options": "甲乙"}, "must be a list"),
        (GOOD | {"id": "2", "type": "essay"}, "must be single"),
        (GOOD | {"id": "2", "negated": "maybe"}, "true or false"),
        ({"id": "2", "question": "誰？"}, "no options"),
    ],
)
def test_a_bad_line_in_the_own_format_is_an_error(read, second, message):
    with pytest.raises(InputError, match=rf"a\.jsonl, line 2: .*{message}"):
        read(lines(GOOD, second, GOOD | {"id": "3"}), "a.jsonl")


def test_the_users_own_fields_are_kept_and_written_back(read):
    own = {"難度": 3, "tags": ["河川"], "label": "複習", "審查": None}
    item = read(lines(own | GOOD | {"lesson": None}), "a.jsonl").items[0]
    assert dict(item.own_fields) == own
    written = item_to_json(item)
    assert own.items() <= written.items()
    assert item_to_json(read(lines(written), "b.jsonl").items[0]) == written
    foreign = read(json.dumps([{"題目": STEM, "選項": OPTIONS, "出處": "P.8"}]), "a.json")
    assert foreign.items[0].own_fields == (("出處", "P.8"),)


def test_options_that_say_whether_they_are_right(read):
    options = [{"text": text, "is_correct": text == "濁水溪"} for text in OPTIONS]
    exam = read(json.dumps([{"question": STEM, "options": options}]), "a.json")
    assert brief(exam) == [(STEM, RIVERS, "B")]


@pytest.mark.parametrize(
    ("answer", "accepted"),
    [("km/h", ("km/h",)), ("A", ("A",)), (1624, ("1624",)), (["臺南", "安平"], ("臺南", "安平"))],
)
def test_a_blanks_key_is_text(read, answer, accepted):
    record = {"type": "fill_in", "question": "答案是（　　）。", "answer": answer}
    (item,) = read(lines(record), "a.jsonl").items
    assert (item.question.type, item.key) == (QuestionType.FILL_IN, Key(accepted))
    assert read(lines(item_to_json(item)), "b.jsonl").items == (item,)


@pytest.mark.parametrize(
    "fields",
    [
        {"pairs": {"最長": "濁水溪", "最北": "淡水河"}},
        {"pairs": [{"left": "最長", "right": "濁水溪"}, {"left": "最北", "right": "淡水河"}]},
        {"options": ["濁水溪", "淡水河"], "answer": {"最長": "A", "最北": "淡水河"}},
    ],
)
def test_pairs_become_a_question_each(read, fields):
    exam = read(lines({"type": "matching", "question": "請配對。"} | fields), "a.jsonl")
    assert brief(exam) == [("最長", "濁水溪|淡水河", "A"), ("最北", "濁水溪|淡水河", "B")]
    assert [(i.question.id, i.own_fields) for i in exam.items] == [("1.1", ()), ("1.2", ())]
