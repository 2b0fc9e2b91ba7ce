"""Key sheets that hold other papers' keys, or that do not fit."""

import random

import pytest

from tests.exams.readings import keys

Q = "哪一條河最長？(A)淡水河(B)濁水溪(C)高屏溪(D)曾文溪"
QUESTIONS = "".join(f"{number}.{Q}\n" for number in (1, 2, 3))
PAPER = f"山海國中八年級社會科試題\n{QUESTIONS}"
SHEETS = [
    "英語科參考答案\n1.D 2.D 3.D\n社會科參考答案\n1.C 2.A 3.B\n自然科參考答案\n1.A 2.A 3.A",
    "【英文】\n題號 答案\n1 D\n2 D\n\n【社 會】\n題號 答案\n1 C\n2 A\n3 B",
    "一、英語科\n1-3 DDD\n二、社會科\n1-3 CAB",
    "英語：1.D 2.D 3.D\n社會：1.C 2.A 3.B",
    "英語 DDDD\n社會 CAB",
    "科目：英語\n一、選擇題\n1.D 2.D\n科目：社會\n一、選擇題\n1.C 2.A 3.B",
    "題號  英語  數學  社會\n1     D     D     C\n2     D           A\n3                 B",
    "題號 英語 社會\n1 D C\n2 D A\n3 － B",
    "題號\t英語\t英語\t社會\n題號\t閱讀\t聽力\t社會\n1\tD\tD\tC\n1\tD\tD\tC\n2\tD\t\tA\n"
    "題號\t英語\t社會\t社會\t自然\n3\t\tB\tB\tD",
    "英語\t\t社會\n題號\t答案\t題號\t答案\n1\tD\t1\tC\n2\tD\t2\tA\n\t\t3\tB",
    "題號 英語 社會 題號 英語 社會\n1 D C 3 D B\n2 D A 4 D －",
    "題號\t英語\t社會\n1.0\tD\tC\n2.0\tD\tA\n3.0\tD\tB",
    "科目\t題號\t答案\n英語\t1\tD\n社會\t1\tC\n英語\t2\tD\n社會\t2\tA\n社會\t3\tB",
    "題號 1 2 3\n英語 D D D\n社會 C A B\n自然 A A A",
    "七年級\n社會科\n1-3 DDD\n八年級\n英語科\n1-3 AAA\n社會科\n1-3 CAB",
]


def cause(exam):
    """The one message about a sheet that gave no keys."""
    [problem] = exam.problems
    assert not any(item.key for item in exam.items)
    return problem.reason


@pytest.mark.parametrize("sheet", SHEETS)
def test_the_papers_own_list_is_used_and_never_guessed(read, sheet):
    exam = read(PAPER, key=sheet)
    assert (keys(exam), exam.problems) == (list("CAB"), ())
    assert "社會" in cause(read(QUESTIONS, key=sheet))


def test_the_subject_may_be_in_the_files_name_or_a_part_of_the_sheets(read):
    assert keys(read(QUESTIONS, name="social-2.txt", key=SHEETS[0])) == list("CAB")
    assert keys(read(f"歷史科段考\n{QUESTIONS}", key=SHEETS[0])) == list("CAB")
    sheet = "地理\n1-3 DDD\n歷史\n1-3 CAB"
    assert keys(read(f"歷史科段考\n{QUESTIONS}", key=sheet)) == list("CAB")
    assert "地理, 歷史" in cause(read(PAPER, key=sheet))


def test_one_paper_may_have_a_part_for_each_subject(read):
    paper = f"社會科試題\n一、歷史\n{QUESTIONS}二、地理\n{QUESTIONS}"
    assert keys(read(paper, key="地理\n1-3 DDA\n國文\n1-3 BBB\n歷史\n1-3 CAB")) == list("CABDDA")


def test_a_lessons_title_names_no_subject(read):
    assert keys(read(f"第三課 學校生活\n{QUESTIONS}", key="社會科解答\n1-3 CAB")) == list("CAB")


def test_versions_of_a_paper(read):
    assert keys(read(f"社會 B卷\n{QUESTIONS}", key="A卷：1-3 DDD\nB卷：1-3 CAB")) == list("CAB")


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("1.C 2.A 3.B 4.D", "is 4, and the paper has 3"),
        ("1.C 2.A", "is 2, and the paper has 3"),
        ("CABD", "is 4, and the paper has 3"),
        ("1.C 2.A 9.B", "numbers and sections"),
        ("1.C 2.BC 3.B", "BC for question 2, which is single"),
        ("1.C 2.A 3.B\n1.D 2.D 3.D", "more than one list"),
        ("1-3 CB", "numbers 1 to 3 have 2 keys"),
        ("1-3 CABD", "numbers 1 to 3 have 4 keys"),
        ("題號 1 2 3\n答案 C B", "numbers 1 to 3 have 2 keys"),
        ("1.○ 2.╳ 3.B", "2 keys cannot answer"),
        ("數學科參考答案\n1.C 2.A 3.B", "are for 數學, and the paper is for 社會"),
        ("題號 英語 社會 自然\n1 D C A\n2 A A\n3 B A", "row of number 2 has empty cells"),
    ],
)
def test_a_sheet_that_does_not_fit_gives_no_keys_and_one_message(read, sheet, words):
    reason = cause(read(PAPER, key=sheet))
    assert words in reason
    assert reason.chinese.startswith("沒有採用")


def test_a_note_changes_only_the_subject_that_it_names(read):
    assert keys(read(PAPER, key=f"{SHEETS[0]}\n自然科第2題一律給分。")) == list("CAB")
    assert keys(read(PAPER, key=f"{SHEETS[0]}\n社會科第2題一律給分。")) == ["C", "", "B"]


def write_sheet(chance, lists):
    layout = chance.choice(["lists", "ranges", "tabs", "spaces", "rows"])
    numbers = range(1, max(map(len, lists.values())) + 1)
    if layout == "lists":
        pairs = {s: " ".join(f"{n}.{k}" for n, k in enumerate(ks, 1)) for s, ks in lists.items()}
        return "\n".join(f"{subject}科解答\n{each}" for subject, each in pairs.items())
    if layout == "ranges":
        return "\n".join(f"{subject}：1～{len(ks)} {ks}" for subject, ks in lists.items())
    rows = [
        ["題號", *lists],
        *([str(n), *(ks[n - 1 : n] for ks in lists.values())] for n in numbers),
    ]
    if layout == "spaces":
        return "\n".join("".join(c.ljust(6 if c.isascii() else 4) for c in row) for row in rows)
    return "\n".join(map("\t".join, zip(*rows, strict=True) if layout == "rows" else rows))


@pytest.mark.parametrize("seed", range(40))
def test_a_random_sheet_of_several_subjects_gives_the_right_keys(read, seed):
    chance = random.Random(seed)
    subjects = chance.sample(["國文", "英語", "數學", "社會", "自然"], chance.randint(2, 5))
    lists = {each: "".join(chance.choices("ABCD", k=chance.randint(3, 14))) for each in subjects}
    own = chance.choice(subjects)
    paper = f"{own}科試題\n" + "".join(f"{n}.{Q}\n" for n in range(1, len(lists[own]) + 1))
    exam = read(paper, key=write_sheet(chance, lists))
    assert (keys(exam), exam.problems) == (list(lists[own]), ())
