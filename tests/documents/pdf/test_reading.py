"""What a PDF prints, as opposed to all that it holds."""

import pytest

from pipeline.documents import limits
from pipeline.documents.pdf.reading import read_pdf
from pipeline.documents.scans import messages
from pipeline.errors import InputError
from tests.documents.pdf.builders import column, hill, shown, write_pdf

TEXT = ["1.臺灣最長的河是哪一條？", "(A)淡水河 (B)濁水溪", "2.哪一座山最高？", "(A)玉山 (B)雪山"]
LOCK = (
    f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >> /ID [<00>]"
)


def texts(path):
    return [line.text for line in read_pdf(path).lines]


@pytest.mark.parametrize(
    "mark",
    [
        shown(60, 150, "樣張", 60, "0.85 g"),
        shown(60, 150, "樣張", 60),
        shown(300, 500, "樣張", 60, "0.85 g"),
        shown(55, 117, "山海國小版權所有", 12, "0.8 g"),
        shown(60, 160, "請勿翻印", 20, matrix="0.7 0.7 -0.7 0.7"),
        shown(30, 150, "請沿此線裝訂", matrix="0 1 -1 0"),
        "\n".join(shown(20, 100 + 16 * n, each) for n, each in enumerate("裝訂線")),
        shown(50.3, 100, TEXT[0]),
    ],
    ids=["pale", "black", "apart", "small", "diagonal", "turned", "stacked", "overprinted"],
)
def test_watermarks_and_margin_labels_enter_no_line(tmp_path, mark):
    assert texts(write_pdf(tmp_path / "a.pdf", [mark, *column(TEXT)])) == TEXT


def test_a_large_title_and_grey_text_are_no_watermarks(tmp_path):
    page = [shown(50, 70, "期末評量", 24), *column(TEXT), shown(50, 164, "加油", style="0.7 g")]
    assert texts(write_pdf(tmp_path / "a.pdf", page)) == ["期末評量", *TEXT, "加油"]


def test_text_outside_the_crop_box_is_not_read(tmp_path):
    page = column(TEXT) + column(["3.這一題已經裁掉了嗎？"], x=320)
    assert texts(write_pdf(tmp_path / "a.pdf", page, boxes="/CropBox [20 0 300 800]")) == TEXT


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_page_that_is_shown_turned(tmp_path, degrees):
    page = column([*TEXT, "這是一段用來判斷方向的文字。"])
    assert texts(write_pdf(tmp_path / "a.pdf", page, boxes=f"/Rotate {degrees}"))[:4] == TEXT


def test_without_ocr_a_scan_is_refused_and_a_scanned_page_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(messages, "has_ocr", lambda: False)
    with pytest.raises(InputError, match=r"a\.pdf.*needs OCR.*pip install"):
        read_pdf(write_pdf(tmp_path / "a.pdf", column(TEXT), mapped=False))
    pages = (column(TEXT), [hill(50, 100, 300, 300)], column(TEXT[:1]))
    document = read_pdf(write_pdf(tmp_path / "a.pdf", *pages))
    assert (document.unreadable_pages, document.notes) == ((2,), (messages.WITHOUT_OCR,))


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: write_pdf(path, []), "No text"),
        (lambda path: write_pdf(path, column(TEXT), trailer=LOCK), "encrypted"),
        (lambda path: path.write_bytes(b"%PDF-1.4 and no more"), "damaged"),
        (lambda path: write_pdf(path, *[[]] * (limits.PDF_PAGES + 1)), "limit of 2,000"),
    ],
)
def test_an_unreadable_pdf_names_its_cause(tmp_path, write, cause):
    write(tmp_path / "a.pdf")
    with pytest.raises(InputError, match=f"a.pdf.*{cause}"):
        read_pdf(tmp_path / "a.pdf")
