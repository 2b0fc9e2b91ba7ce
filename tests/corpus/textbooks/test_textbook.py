import json

import pytest

from pipeline.corpus.textbooks.reading import read_textbook
from pipeline.errors import InputError
from tests.documents.builders import paragraph, write_docx, write_epub
from tests.documents.pdf.builders import column, write_pdf

RIVER = "濁水溪是臺灣最長的河川，發源於合歡山，向西流過南投、彰化與雲林，最後注入臺灣海峽。"
PEAK = "玉山是臺灣最高的山。"
EXERCISE = "1.哪條河最長？(A)淡水河(B)濁水溪"
EXPECTED = [("社會/第一課 河川", "第一課 河川", RIVER), ("社會/第二課 山脈", "第二課 山脈", PEAK)]


def reading(path):
    return [(p.document, p.title, p.text) for p in read_textbook(path).passages]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (
            "txt",
            "國小社會課本\nISBN 000-0\n目錄\n第一課 河川……1\n第二課 山脈……5\n"
            f"第一課 河川\n{RIVER}[1]\n[1] 長度依官方資料。\n"
            f"練習\n1.淡水河最長。\n- 4 -\n第二課 山脈\n{PEAK}",
        ),
        (
            "md",
            "---\ntitle: 社會\n---\n# 社會\n## 第一課 河川\n"
            f"### 長度\n{RIVER[:20]}\n{RIVER[20:]}[^1]\n\n"
            "### 自我評量\n淡水河最長。\n## 第二課 山脈\n"
            f"**玉山**是[臺灣](x)最高的山。\n\n{EXERCISE}\n[^1]: 註",
        ),
        (
            "html",
            f"<nav>首頁</nav><h2>第一課 河川</h2><p>{RIVER}<sup><a>1</a></sup></p>"
            "<h2>第二課 山脈</h2>"
            "<p><ruby>玉<rt>yù</rt></ruby>山是臺灣\n最高的山。</p><script>x()</script>",
        ),
    ],
    ids=["txt", "md", "html"],
)
def test_only_lesson_text_becomes_evidence(tmp_path, suffix, text):
    path = tmp_path / f"社會.{suffix}"
    path.write_text(text, encoding="utf-8")
    assert reading(path) == EXPECTED


def test_word_headings_and_pages(tmp_path):
    heading = '<w:outlineLvl w:val="0"/>'
    blocks = [paragraph("河川", properties=heading), RIVER, EXERCISE]
    blocks += [paragraph('<w:r><w:br w:type="page"/></w:r>', "山脈", properties=heading), PEAK]
    book = read_textbook(write_docx(tmp_path / "社會.docx", *blocks))
    assert [(p.title, p.page, p.file) for p in book.passages] == [
        ("河川", 1, "社會.docx"),
        ("山脈", 2, "社會.docx"),
    ]
    assert book.notes == ("left out 1 paragraph: exercises",)


def test_a_pdf_paragraph_runs_across_lines_and_pages(tmp_path):
    head = [(50, 40, "國小社會第五冊")]
    first = head + column(["第一課 河川", RIVER[:16], RIVER[16:32]])
    path = write_pdf(tmp_path / "社會.pdf", first, head + column([RIVER[32:], "第二課 山脈", PEAK]))
    assert reading(path) == EXPECTED
    assert [passage.page for passage in read_textbook(path).passages] == [1, 2]


def test_an_epub_is_read_in_the_order_of_its_spine(tmp_path):
    chapters = {
        "z": f'<span epub:type="pagebreak" title="12"/><h1>第一課 河川</h1><p>{RIVER}</p>',
        "a": f'<h1>第二課 山脈</h1><p>{PEAK}</p><aside epub:type="footnote">註腳。</aside>',
    }
    path = write_epub(tmp_path / "社會.epub", chapters)
    assert (reading(path), read_textbook(path).passages[0].page) == (EXPECTED, 12)
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="book/a.xhtml"/></e>'}
    with pytest.raises(InputError, match="DRM"):
        read_textbook(write_epub(path, chapters, lock))


def test_a_file_without_headings_is_one_lesson(tmp_path):
    (tmp_path / "地形.txt").write_bytes(f"{RIVER}\r\r{PEAK}".encode("cp950"))
    assert reading(tmp_path / "地形.txt") == [("地形", "地形", RIVER), ("地形", "地形", PEAK)]


def test_json_lessons_are_kept_exactly(tmp_path):
    path = tmp_path / "a.jsonl"
    lesson = json.dumps({"id": "G5", "title": "", "paragraphs": [" ⼭ 水[1]", EXERCISE]})
    path.write_text(lesson)
    assert reading(path) == [("G5", "", " ⼭ 水[1]"), ("G5", "", EXERCISE)]
    for second, message in ((lesson, "already used"), ('{"id": "G6"}', "not a lesson")):
        path.write_text(f"{lesson}\n{second}")
        with pytest.raises(InputError, match=f"line 2: .*{message}"):
            read_textbook(path)


def test_the_papers_corpus_gives_each_lesson_once(tmp_path):
    records = [{"qid": f"PubZ-G5a-0101-03-00000{n}", "paragraphs": [PEAK]} for n in (1, 2)]
    (tmp_path / "a.json").write_text(json.dumps(records))
    assert reading(tmp_path / "a.json") == [("PubZ-G5a-0101", "", PEAK)]


def texts_of(tmp_path, text, suffix="txt"):
    path = tmp_path / f"社會.{suffix}"
    path.write_text(text, encoding="utf-8")
    return [passage.text for passage in read_textbook(path).passages]


@pytest.mark.parametrize("years", [("1887", "1908"), ("618", "907"), ("34", "76")])
@pytest.mark.parametrize(
    ("suffix", "form"), [("txt", "{}\n"), ("txt", "\n{}\n\n"), ("md", "## {}\n")]
)
def test_a_year_on_its_own_line_dates_what_follows(tmp_path, years, suffix, form):
    events = ("開始興建鐵路。", "鐵路全線通車。")
    timeline = "".join(f"{form.format(y)}{event}\n" for y, event in zip(years, events, strict=True))
    expected = [PEAK, *map(" ".join, zip(years, events, strict=True))]
    assert texts_of(tmp_path, f"{PEAK}\n\n{timeline}", suffix) == expected


@pytest.mark.parametrize("first", [7, 341])
def test_page_numbers_are_no_years(tmp_path, first):
    text = f"{RIVER}\n{first}\n{PEAK}\n{RIVER}\n{PEAK}\n{first + 1}\n{PEAK}"
    assert texts_of(tmp_path, text) == [RIVER, PEAK, RIVER, PEAK, PEAK]


@pytest.mark.parametrize(
    "heading",
    ["2.4 复习参考题", "習題 3-1", "章末综合检测", "課後練習（二）", "思考与练习", "歷屆試題"],
)
def test_exercises_under_any_of_their_names(tmp_path, heading):
    text = f"# 第一課 山脈\n{PEAK}\n## {heading}\n雪山最高。\n## 民主的考驗\n{RIVER}"
    assert texts_of(tmp_path, text, "md") == [PEAK, RIVER]


def test_a_worked_example_with_options_is_an_exercise(tmp_path):
    text = f"{PEAK}\n\n例 2. 最高的山是\n\nA. 雪山； B. 玉山；\n\nC. 阿里山\n\n{RIVER}"
    assert texts_of(tmp_path, text) == [PEAK, RIVER]


def test_an_exam_given_as_a_textbook_gets_a_warning(tmp_path):
    path = tmp_path / "upload.txt"
    questions = "".join(f"{n}.第{n}長的河是哪一條？(A)淡水河(B)濁水溪\n" for n in (1, 2, 3))
    path.write_text(f"五年級期末考\n{questions}", encoding="utf-8")
    assert "looks like an exam" in read_textbook(path).notes[0]
    path.write_text(f"{RIVER}\n" * 5 + questions, encoding="utf-8")
    book = read_textbook(path, name="河川.txt")
    assert book.notes == ("left out 3 paragraphs: exercises",)
    assert {(p.document, p.file) for p in book.passages} == {("河川", "河川.txt")}
