import pytest

from pipeline.errors import InputError
from tests.exams.readings import brief, keys

Q = "哪條河最長？(A)淡水河(B)濁水溪(C)高屏溪(D)曾文溪"
PAPER = "".join(f"{number}.{Q}\n" for number in (1, 2, 3, 4))
SECTIONS = f"一、是非題\n1.臺灣是島。\n2.玉山在海底。\n二、選擇題\n1.{Q}\n2.{Q}\n"
LISTS = [
    "1.C 2.A 3.D 4.B",
    "1.C\n2.A\n3.D\n4.B",
    "答案：1.(C)　2.(A)　3.(D)　4.(B)",
    "參考答案\n1-4 CADB",
    "1～2：CA　3～4：DB\n".replace("1～", "答案\n1～"),
    "題號 答案 題號 答案\n1 C 3 D\n2 A 4 B",
    "題號 1 2 3 4\n答案 C A D B",
    "1\t2\t3\t4\nC\tA\tD\tB",
    "解答\n1.③ 2.① 3.④ 4.②",
    "解答\n1.3 2.1 3.4 4.2",
    "參考答案\nC A D B",
    "答案與解析\n1.C 解析：(A)短(B)長。\n2.A\n【解析】略\n3.【答案】D\n4.B",
]


@pytest.mark.parametrize("listed", LISTS)
def test_keys_at_the_end_or_in_a_second_file(read, listed):
    for exam in (read(PAPER + listed), read(PAPER, key=listed)):
        assert (keys(exam), exam.problems) == (list("CADB"), ())
        assert brief(exam)[-1][1].endswith("|曾文溪")


@pytest.mark.parametrize(
    "listed",
    [
        "1.○ 2.╳\n1.B 2.D",
        "解答\n一、是非題\n1.O 2.X\n二、選擇題\n1.B 2.D",
        "解答\n一、是非題：1.○ 2.╳\n二、選擇題：1.B 2.D",
        "1.○ 2.╳ 3.B 4.D",
    ],
)
def test_keys_follow_numbering_that_starts_again(read, listed):
    for exam in (read(SECTIONS + listed), read(SECTIONS, key=listed)):
        assert (keys(exam), exam.problems) == (list("TFBD"), ())


def test_keys_between_groups(read):
    passage = "小島四面環海。据此完成3～4题。"
    exam = read(
        f"1.{Q}\n2.{Q}\n【答案】1.C 2.A\n【解析】略。\n{passage}\n3.{Q}\n4.{Q}\n【答案】3.D 4.B"
    )
    assert (keys(exam), exam.items[2].question.passage) == (list("CADB"), passage)


def test_a_note_accepts_several_answers_or_voids_a_question(read):
    listed = "題號 1 2 3 4\n答案 C ＃ ＃ B\n備註：第2題答Ｂ或Ｃ者均給分，第3題一律給分。"
    assert keys(read(PAPER, key=listed)) == ["C", "B/C", "", "B"]


def test_a_slash_marks_a_written_item(read):
    exam = read(f"1.{Q}\n2.說明理由。\n1 C 2 ／")
    assert (keys(exam), [p.kind for p in exam.problems]) == (["C"], ["unsupported"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("key.csv", "題號,答案\n1,C\n2,A\n3,D\n4,B"),
        ("key.csv", "id,answer\n1,c\n2,a\n3,d\n4,b"),
        ("key.json", '{"1": "C", "2": "A", "3": "D", "4": "B"}'),
        ("key.txt", "CADB"),
        ("key.txt", "C\nA\nD\nB"),
        ("key.txt", "".join(f"（{key}）{n}.{Q}\n" for n, key in enumerate("CADB", 1))),
    ],
)
def test_other_kinds_of_key_file(read, name, text):
    assert keys(read(PAPER, key=text, key_name=name)) == list("CADB")


def test_a_key_that_does_not_fit_is_reported(read):
    reasons = [problem.reason for problem in read(PAPER, key="1.C 2.A 3.D 9.B").problems]
    assert reasons == [
        "the key B for number 9 fits no question",
        "the key list has no entry for it",
    ]
    with pytest.raises(InputError, match="No keys were found"):
        read(PAPER, key="答案另外公布")
