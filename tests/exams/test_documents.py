"""Papers in Word, HTML and Markdown."""

import pytest

from pipeline.errors import InputError
from pipeline.exams import read_exam
from pipeline.records import Flag
from tests.documents.builders import paragraph, run, table, write_docx, write_xlsx
from tests.exams.readings import RIVERS, brief, ids

STEM = "哪條河最長？"
NAMES = RIVERS.split("|")
OPTIONS = "(A)淡水河(B)濁水溪(C)高屏溪"
HIDDEN = "<w:vanish/>"


def enclosed(number):
    code = f"<w:r><w:instrText>eq \\o\\ac(○,</w:instrText></w:r><w:r><w:instrText>{number})"
    edge = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'
    return edge.format("begin") + code + "</w:instrText></w:r>" + edge.format("end")


def wingding(number):
    return f'<w:r><w:sym w:font="Wingdings" w:char="F08{number}"/></w:r>'


def listed(text, level):
    return paragraph(
        text, properties=f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'
    )


@pytest.mark.parametrize("marker", [enclosed, wingding])
def test_word_markers_that_are_not_text(tmp_path, marker):
    runs = [piece for number, name in enumerate(NAMES, 1) for piece in (marker(number), name)]
    path = write_docx(tmp_path / "a.docx", paragraph(f"1.{STEM}", *runs))
    assert brief(read_exam(path)) == [(STEM, RIVERS, None)]


def test_word_automatic_numbering(tmp_path):
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (style, text) in enumerate([("decimal", "（　）%1."), ("upperLetter", "(%2)")])
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    question = [listed(STEM, 0), *(listed(name, 1) for name in NAMES)]
    exam = read_exam(write_docx(tmp_path / "a.docx", *question * 2, numbering=numbering))
    assert (brief(exam), ids(exam)) == ([(STEM, RIVERS, None)] * 2, ["1", "2"])


def test_word_tables_ruby_and_pictures(tmp_path):
    ruby = (
        f"<w:r><w:ruby><w:rt>{run('hé')}</w:rt><w:rubyBase>{run('河')}</w:rubyBase></w:ruby></w:r>"
    )
    path = write_docx(
        tmp_path / "a.docx",
        paragraph("1.哪條", ruby, "最長？"),
        table(["(A)淡水河", "(B)濁水溪"], ["(C)高屏溪", ""]),
        paragraph("2.這是哪條河？", "<w:r><w:drawing/></w:r>", OPTIONS),
        table(["題號", "1", "2"], ["答案", "", "C"]),
    )
    exam = read_exam(path)
    assert brief(exam) == [(STEM, RIVERS, None), ("這是哪條河？[圖]", RIVERS, "C")]
    assert exam.items[1].question.flags == (Flag.NEEDS_FIGURE,)


def test_hidden_runs_give_keys_and_never_reach_the_question(tmp_path):
    path = write_docx(
        tmp_path / "a.docx",
        paragraph("（", run("Ｂ", HIDDEN), f"）1.{STEM}", run("它最長", HIDDEN), OPTIONS),
        paragraph(f"2.{STEM}{OPTIONS}", run("答案：C", HIDDEN)),
        paragraph(run("解析：(A)較短", HIDDEN)),
        paragraph(f"3.{STEM}{OPTIONS}", run("A", HIDDEN)),
    )
    exam = read_exam(path)
    assert brief(exam) == [(STEM, RIVERS, key) for key in "BCA"]
    assert [item.explanation for item in exam.items] == ["它最長", "(A)較短", ""]


def test_html_lists_and_markdown(read):
    items = "".join(f"<li>{name}</li>" for name in NAMES)
    page = f'<ol><li>哪條<ruby>河<rt>hé</rt></ruby>最長？<ol type="A">{items}</ol></li></ol>'
    text = (
        f"# 小考\n\n**1.** {STEM}\n\n- A. 淡水河\n- B. 濁水溪\n- C. 高屏溪\n\n> **答案**：B\n\n---"
    )
    assert brief(read(page, "a.html")) == [(STEM, RIVERS, None)]
    assert brief(read(text, "a.md")) == [(STEM, RIVERS, "B")]


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("a.doc", lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0...."), "damaged"),
        ("a.docx", lambda path: write_docx(path, "<w:altChunk/>"), "altChunk"),
        ("a.docx", lambda path: write_docx(path, "<w:p>"), "damaged"),
        ("a.xlsx", lambda path: path.write_text("plain"), "not really"),
        ("a.xlsx", lambda path: write_xlsx(path, {"甲": []}), "No questions"),
        ("a.html", lambda path: path.write_text("<p></p>"), "No questions"),
        ("a.txt", lambda path: path.write_text(""), "empty"),
        ("a.txt", lambda path: None, "does not exist"),
    ],
)
def test_an_unreadable_file_names_its_cause(tmp_path, name, write, cause):
    write(tmp_path / name)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_exam(tmp_path / name)
