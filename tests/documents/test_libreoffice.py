"""Files that LibreOffice itself has written, and those that only it can read."""

import subprocess

import docx
import pytest
from openpyxl import Workbook

from pipeline.documents import libreoffice, limits
from pipeline.errors import InputError
from pipeline.exams import read_exam
from tests.exams.readings import brief

PROGRAM = libreoffice.find_libreoffice()
needs_libreoffice = pytest.mark.skipif(not PROGRAM, reason="LibreOffice is not installed")
PAPER = "1.哪裡有雙心石滬？(A)澎湖(B)綠島"


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def converted(path, suffix):
        command = [PROGRAM, profile, "--headless", "--convert-to", suffix, path.name]
        subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
        return path.with_suffix(f".{suffix}")

    return converted


@pytest.fixture
def rtf(tmp_path):
    escaped = "".join(f"\\u{ord(character)}?" for character in PAPER)
    (tmp_path / "考卷.rtf").write_text(f"{{\\rtf1 {escaped}}}")
    return tmp_path / "考卷.rtf"


@needs_libreoffice
@pytest.mark.parametrize("suffix", ["doc", "odt"])
def test_a_paper(tmp_path, converted, suffix):
    paper = docx.Document()
    paper.add_paragraph(PAPER.removeprefix("1."), "List Number")
    paper.add_paragraph().add_run("答案：A").font.hidden = True
    paper.save(tmp_path / "a.docx")
    exam = read_exam(converted(tmp_path / "a.docx", suffix))
    assert brief(exam) == [("哪裡有雙心石滬？", "澎湖|綠島", "A")]


@needs_libreoffice
def test_rich_text(rtf):
    assert brief(read_exam(rtf)) == [("哪裡有雙心石滬？", "澎湖|綠島", None)]


@needs_libreoffice
@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_a_bank(tmp_path, converted, suffix):
    book = Workbook()
    for row in (["文章", "題目", "A", "B", "答案"], ["遊記", "幾成？", 0.25, 7, "A"]):
        book.active.append(row)
    book.active.append([None, "是島。", None, None, True])
    book.active["C2"].number_format = "0%"
    book.active.merge_cells("A2:A3")
    book.copy_worksheet(book.active).sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    exam = read_exam(converted(tmp_path / "a.xlsx", suffix))
    assert brief(exam) == [("幾成？", "25%|7", "A"), ("是島。", "", "T")]
    assert [item.question.passage for item in exam.items] == ["遊記"] * 2
    assert exam.notes == ("sheet Sheet Copy: it is hidden, and was left out",)


@needs_libreoffice
def test_a_conversion_has_a_time_limit(rtf, monkeypatch):
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0)
    with pytest.raises(InputError, match=r"考卷\.rtf: .*within 0 seconds"):
        read_exam(rtf)


def test_without_libreoffice_the_message_says_so(rtf, monkeypatch):
    monkeypatch.setattr(libreoffice, "find_libreoffice", lambda: None)
    with pytest.raises(InputError, match=r"needs LibreOffice.*save it as \.docx"):
        read_exam(rtf)
