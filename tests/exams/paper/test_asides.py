"""Tables, boxes and pictures reach the question that they belong to, and no other."""

import io

import pytest
from PIL import Image

from pipeline.exams import read_exam
from pipeline.records import Flag
from tests.documents.pdf.builders import column, frame, hill, rule, table, write_pdf
from tests.exams.readings import brief, keys

OPTIONS = ["(A)東港", "(B)蘇澳", "(C)布袋"]
PORTS = "東港|蘇澳|布袋"
CATCH = [["港口", "漁獲"], ["東港", "52"], ["蘇澳", "47"]]
CATCH_TEXT = "港口 | 漁獲\n東港 | 52\n蘇澳 | 47"
PLAIN = "哪一個港口在屏東？"


def paper(*stems):
    return column([line for n, s in enumerate(stems, 1) for line in (f"{n}.{s}", *OPTIONS)])


def box(left, top, lines, width=200):
    return [frame(left, top, width, 16 * len(lines) + 8), *column(lines, left + 5, top + 16)]


@pytest.fixture
def read(tmp_path):
    return lambda *pages: read_exam(write_pdf(tmp_path / "a.pdf", *pages))


def passages(exam):
    return [item.question.passage for item in exam.items]


def figures(exam):
    return [len(item.question.figures) for item in exam.items]


def test_a_table_goes_to_the_question_that_names_it_wherever_it_stands(read):
    stems = ["市長發表一段談話，哪裡最近？", "表(一)中哪一個港口的漁獲最多？"]
    exam = read(paper(*stems) + table(300, 104, CATCH, caption="表(一)"))
    assert brief(exam) == [(stem, PORTS, None) for stem in stems]
    assert passages(exam) == ["", f"表(一)\n{CATCH_TEXT}"]


@pytest.mark.parametrize("tops", [[], [104, 122, 158]], ids=["no rules", "three rules"])
def test_a_captioned_table_without_a_frame(read, tops):
    cells = [each for each in table(300, 104, CATCH, caption="表1") if not isinstance(each, str)]
    exam = read(
        paper("表1中哪裡的漁獲最多？", PLAIN) + cells + [rule(300, y, 388, y) for y in tops]
    )
    assert (brief(exam)[0][1], passages(exam)) == (PORTS, [f"表1\n{CATCH_TEXT}", ""])


def test_a_merged_cell_is_repeated_in_each_row(read):
    merged = [frame(256, 104, 44, 54), (258, 136, "南部")]
    exam = read(paper("右表中哪裡的漁獲最多？") + merged + table(300, 104, CATCH))
    assert passages(exam) == ["\n".join(f"南部 | {row}" for row in CATCH_TEXT.split("\n"))]


def test_a_glossary_stays_with_its_own_question(read):
    exam = read(paper("哪一個港口有潟湖？", PLAIN) + box(300, 120, ["潟湖：沙洲圍成的水域。"], 130))
    assert [options for _, options, _ in brief(exam)] == [PORTS] * 2
    assert passages(exam) == ["潟湖：沙洲圍成的水域。", ""]


def test_a_list_in_a_box_opens_no_section(read):
    rules = ["一、進港前要通報。", "二、港內不得釣魚。"]
    page = [(50, 100, "1.港口公告如下："), *box(60, 108, rules)]
    exam = read(page + column(["這是哪一個港口？", *OPTIONS], top=166))
    assert brief(exam) == [("港口公告如下：這是哪一個港口？", PORTS, None)]
    assert passages(exam) == ["".join(rules)]


@pytest.mark.parametrize("cue", ["閱讀下列選文，回答第2至3題：", "閱讀下文，回答下列問題："])
def test_a_boxed_passage_is_shared_with_the_picture_in_it(read, cue):
    text = ["阿福的漁船每天清晨出海，傍晚才回到港口，", "他說今年的黑鮪魚比去年少了許多。"]
    later = column([line for n in (2, 3) for line in (f"{n}.{PLAIN}", *OPTIONS)], top=290)
    boxed = [frame(50, 180, 400, 90), *column(text, 55, 200), hill(350, 190, 80, 60)]
    exam = read([*paper(PLAIN), (50, 170, cue), *boxed, *later])
    assert brief(exam) == [(PLAIN, PORTS, None)] * 3
    assert (passages(exam), figures(exam)) == (["", *["".join(text)] * 2], [0, 1, 1])


def test_a_picture_is_cut_out_with_its_labels(read):
    stems = [PLAIN, "圖(一)的甲是哪一個港口？"]
    picture = [hill(300, 100, 100, 80), (345, 160, "甲"), (403, 180, "海拔"), (330, 196, "圖(一)")]
    exam = read(paper(*stems) + picture)
    assert (brief(exam), figures(exam)) == ([(stem, PORTS, None) for stem in stems], [0, 1])
    cut = Image.open(io.BytesIO(exam.items[1].question.figures[0])).convert("L")
    assert cut.getpixel((cut.width // 4, cut.height * 7 // 10)) == pytest.approx(102, abs=10)
    assert 1.1 < cut.width / cut.height < 1.4


def test_a_picture_flags_a_question_that_does_not_mention_it(read):
    exam = read([*paper(PLAIN, PLAIN), hill(300, 95, 60, 50)])
    assert [item.question.flags for item in exam.items] == [(Flag.NEEDS_FIGURE,), ()]


def test_pictures_as_options(read):
    lefts = {"(A)": 60, "(B)": 160, "(C)": 260}
    drawn = [part for label, x in lefts.items() for part in ((x, 116, label), hill(x, 122, 80, 50))]
    exam = read([(50, 100, "1.哪一座是火山？"), *drawn])
    assert (brief(exam), figures(exam)) == ([("哪一座是火山？", "[圖]|[圖]|[圖]", None)], [1])


def test_a_picture_under_a_heading_serves_the_whole_section(read):
    lines = [line for n in (1, 2) for line in (f"{n}.{PLAIN}", *OPTIONS)]
    page = [
        (50, 80, "一、選擇題"),
        *paper(PLAIN),
        (50, 180, "二、看圖選一選"),
        hill(60, 190, 90, 60),
    ]
    assert figures(read(page + column(lines, top=270))) == [0, 1, 1]


def test_boxed_instructions_and_a_table_of_keys_are_no_passages(read):
    told = ["注意事項：", "1.請用鉛筆作答。", "2.每題只有一個答案。", "3.試題卷要交回。"]
    grid = table(50, 260, [["題號", "1", "2"], ["答案", "A", "C"]])
    exam = read(box(50, 200, told), paper(PLAIN, PLAIN) + grid)
    assert (keys(exam), passages(exam), exam.problems) == (["A", "C"], ["", ""], ())


def test_boxed_keys_and_a_table_in_an_explanation_never_reach_a_passage(read):
    first = [*paper(PLAIN), (50, 164, "解析：漁獲量如下。"), *table(60, 172, CATCH)]
    second = column([f"2.{PLAIN}", *OPTIONS], top=250)
    exam = read(
        first
        + second
        + box(50, 320, ["1.A 2.C", "3.B 4.B"])
        + column([f"{n}.{PLAIN}{''.join(OPTIONS)}" for n in (3, 4)], top=380)
    )
    assert (keys(exam), passages(exam)) == (list("ACBB"), [""] * 4)
    assert "52" in exam.items[0].explanation


def test_a_watermarks_strokes_part_no_cells_and_make_no_blanks(read):
    strokes = ["q 0.75 G", rule(330, 118, 330, 144), rule(358, 139, 384, 139), "Q"]
    exam = read(paper("右表中哪裡的漁獲最多？") + strokes + table(300, 104, CATCH))
    assert passages(exam) == [CATCH_TEXT]
