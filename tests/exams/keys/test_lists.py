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
    "參考答案\n1.C（2分） 2.A（2分）\n3---4 DB",
    "參考答案\n1.C 解析：較長。 2.A 解析：較短。\n3.D 4.B",
    "參考答案\n1-2\t3-4\nCA\tDB",
    "答案\n第1-4題：(C)(A)(D)(B)",
    "題號 配分 答案\n1 2 C\n2 2 A\n3 3 D\n4 3 B",
    "題號 1 2 3 4\n配分 2 2 3 3\n答案 C A D B",
    "題號 1 2 3 4 5\n答案 C A D B",
    "解答\n1.C 高屏溪\n2.(A)淡水河\n3.曾文溪\n4.B",
    "解答\n1.C 2.A 3.B 4.B\n第3題答案更正為D。",
    "參考答案\n1-4 CADB\n詳解\n1.C 解析：它較長。\n3.D 解析：\n1.它較短。\n2.它在南部。",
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
        "解答\n一、是非題 1.O 2.X\n二、選擇題 1.(2) 2.(4)",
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


@pytest.mark.parametrize("more", ["二、是非題\n1.", "3."])
def test_the_paper_goes_on_after_a_sections_keys(read, more):
    exam = read(f"一、測驗題\n1.{Q}\n2.{Q}\n答案：1.C 2.A\n{more}臺灣是島。\n答案：○")
    assert (keys(exam), exam.problems) == (list("CAT"), ())


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (f"小島多山。\n（　）(1){Q}\n（　）(2){Q}\n解答 (1)Ａ；(2)Ｂ", ["A", "B"]),
        ("____年，____人來臺。\n答案：1.1624 2.荷蘭", ["1624", "荷蘭"]),
    ],
)
def test_the_answer_to_two_parts_of_question_2_is_no_list(read, second, expected):
    exam = read(f"（ D ）1.{Q}\n2.{second}")
    assert (keys(exam), exam.problems) == (["D", *expected], ())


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
        ("key.txt", "(1)C (2)A (3)D (4)B"),
        ("key.txt", "1\nC\n3\nD\n2\nA\n4\nB"),
        ("key.txt", "1 3\nC D\n2 4\nA B"),
        ("key.csv", "題號,答案,解析\n1,C,較長\n2,A,\n3,D,\n4,B,較短"),
        ("key.txt", "C\nA\nD\nB"),
        ("key.txt", "".join(f"（{key}）{n}.{Q}\n" for n, key in enumerate("CADB", 1))),
    ],
)
def test_other_kinds_of_key_file(read, name, text):
    assert keys(read(PAPER, key=text, key_name=name)) == list("CADB")


def test_one_missing_or_impossible_key_is_reported_and_the_rest_are_used(read):
    exam = read(PAPER, key="1.C 2.E 4.B")
    assert keys(exam) == ["C", None, None, "B"]
    assert [problem.reason for problem in exam.problems] == [
        'the key "E" is outside the 4 options',
        "the key list has no entry for it",
    ]
    with pytest.raises(InputError, match="No keys were found"):
        read(PAPER, key="答案另外公布")


def test_keys_in_brackets_are_no_teachers_copy(read):
    listed = "一、是非題 1.(○) 2.(╳)\n二、選擇題 1.(2) 2.(4)"
    assert keys(read(SECTIONS, key=listed)) == list("TFBD")


def test_a_lost_question_does_not_shift_or_void_the_keys(read):
    exam = read(f"1.{Q}\n2.{Q}\n4.{Q}", key="1.C 2.A 3.D 4.B")
    assert (keys(exam), [p.kind for p in exam.problems]) == (list("CAB"), ["unread"])
    exam = read(f"一、單選題（共4題）\n1.{Q}\n2.{Q}\n3.{Q}", key="1.C 2.A 3.D 4.B")
    assert keys(exam) == list("CAD")


KINDS = (
    f"一、判断题\n1.臺灣是島。\n2.玉山在海底。\n二、单选题\n1.{Q}\n2.{Q}\n"
    f"三、多选题\n1.{Q}\n2.{Q}\n四、填空题\n1.最高的山是____。\n2.____年，____人來臺。\n"
)


@pytest.mark.parametrize(
    "listed",
    [
        "答案\n判断题答案（1-2）：\n1-2）(√) (×)\n单选题答案（1-2）： 1-2） BD\n"
        "多选题答案：\n1）ABC\n2）AD\n填空题答案\n1.玉山\n2.1624 荷蘭",
        "参考答案\n一、1.√ 2.×\n二、1—2 BD\n三、1-2 ABC AD\n四、1.玉山 2.1624；荷蘭",
        "参考答案\n一、判断题\n√×\n二、单选题\nB D\n三、多选题\nABC AD\n"
        "四、填空题：1.玉山　2.1624、荷蘭",
        "参考答案\n三、多选题：1.A#B#C 2.A、D\n二、单选题：1.b 2.d\n一、判断题：1.对 2.错\n"
        "四、填空题\n1.（玉山）\n2.(1)1624\n(2)荷蘭",
        "参考答案\n1.√ 2.×\n1.B 2.D\n1.ABC 2.AD\n1.玉山 2.1624 荷蘭",
    ],
)
def test_each_section_takes_its_own_keys(read, listed):
    expected = ["T", "F", "B", "D", "ABC", "AD", "玉山", "1624", "荷蘭"]
    for exam in (read(KINDS + listed), read(KINDS, key=listed)):
        assert (keys(exam), exam.problems) == (expected, ())


def test_a_list_may_start_again_where_the_paper_counts_on(read):
    paper = f"一、是非題\n1.臺灣是島。\n2.玉山在海底。\n二、選擇題\n3.{Q}\n4.{Q}"
    assert keys(read(paper, key="一、是非題\n1.○ 2.╳\n二、選擇題\n1.B 2.D")) == list("TFBD")
    assert keys(read(SECTIONS, key="二、選擇題\n1.B 2.D")) == [None, None, "B", "D"]


@pytest.mark.parametrize("listed", ["1.(1)B (2)D 2.A", "1.(1)B\n(2)D\n2.A", "1.BD 2.A"])
def test_the_keys_of_a_questions_parts(read, listed):
    paper = f"1.小島四面環海。\n（　）(1){Q}\n（　）(2){Q}\n2.{Q}"
    assert keys(read(paper, key=listed)) == list("BDA")


@pytest.mark.parametrize("listed", ["1.乙 2.甲", "1-B 2-A", "1.濁水溪 2.玉山", "1.(2) 2.(1)"])
def test_listed_keys_of_matching_questions(read, listed):
    paper = "一、配合題\n甲、玉山 乙、濁水溪\n（　）1.最長的河\n（　）2.最高的山\n"
    for exam in (read(f"{paper}解答\n一、配合題\n{listed}"), read(paper, key=listed)):
        assert (keys(exam), exam.problems) == (list("BA"), ())


def test_the_first_part_of_a_written_answer_is_no_key(read):
    paper = f"1.{Q}\n二、非选择题\n2.读图回答：\n(1)它发源于____。\n(2)它注入____。\n"
    exam = read(f"{paper}参考答案\n1.B\n2.(1) 高原\n(2) 东海")
    assert (keys(exam), [p.kind for p in exam.problems]) == (["B"], ["unsupported"])
