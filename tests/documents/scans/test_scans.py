"""Scans and photos. OCR is slow, so three small pictures are recognised, each of them once."""

from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from pipeline.corpus.textbooks.reading import read_textbook
from pipeline.documents.layout.page import Box, Glyph
from pipeline.documents.pdf.glyphs import UNMAPPED
from pipeline.documents.pdf.rendering import PRINT_SCALE
from pipeline.documents.pdf.unmapped import with_recognised
from pipeline.documents.scans import messages, ocr, reading
from pipeline.documents.scans.glyphs import glyphs_of
from pipeline.documents.scans.straightening import tilt_of
from pipeline.errors import InputError
from pipeline.exams import read_exam
from tests.exams.readings import brief

TILTED = Path(__file__).with_name("tilted.png")
"""Two questions, with a ruled table beside the first, turned by two degrees."""
QUESTIONS = [
    ("根據表(一)的資料，哪一個港口的漁獲量最多？", "東港|蘇澳|布袋", None),
    ("臺灣最長的河川是濁水溪，它流入哪一個海域？", "臺灣海峽|太平洋", "A"),
]


def test_a_tilted_picture_is_read_as_an_exam_and_as_a_textbook():
    exam = read_exam(TILTED)
    assert brief(exam) == QUESTIONS
    assert exam.items[0].question.passage.endswith("東港 | 52\n蘇澳 | 47\n布袋 | 19")
    assert any("東港 | 52" in passage.text for passage in read_textbook(TILTED).passages)


def test_an_upside_down_scan_in_a_pdf_reports_its_progress(tmp_path):
    Image.open(TILTED).convert("L").rotate(180).save(tmp_path / "scan.pdf", resolution=200)
    steps = []
    with messages.ocr_reported_to(steps.append):
        assert brief(read_exam(tmp_path / "scan.pdf")) == QUESTIONS
    assert steps == ["scan.pdf: recognising page 1 of 1"]


def test_the_same_picture_saved_another_way_comes_from_the_cache(tmp_path, monkeypatch):
    read_exam(TILTED)
    monkeypatch.setattr(ocr, "_engine", lambda: pytest.fail("recognised again"))
    exif = Image.Exif()
    exif[0x0112] = 6  # as a phone that was held upright records it
    Image.open(TILTED).convert("RGBA").rotate(90, expand=True).save(tmp_path / "a.png", exif=exif)
    assert brief(read_exam(tmp_path / "a.png")) == QUESTIONS


def test_a_doubtful_key_is_reported_where_other_characters_would_pass(monkeypatch):
    def unsure(image):
        found = ocr.recognise(image)
        strips = [
            replace(strip, confidences=[0.8 if "答案" in strip.text else 1] * len(strip.centres))
            for strip in found.strips
        ]
        return replace(found, strips=strips)

    monkeypatch.setattr(reading, "recognise", unsure)
    assert read_exam(TILTED).notes == ("page 1: OCR is unsure of these keys or numbers: 答案：[A]",)


def test_unmapped_characters_are_recognised_in_their_places():
    printed = Image.new("RGB", (400, 100), "white")
    font, glyphs = ImageFont.load_default(40), []
    for at, letter in enumerate("1624 AD"):
        ImageDraw.Draw(printed).text((32 + 26 * at, 28), letter, "black", font)
        box = Box(*(edge / PRINT_SCALE for edge in (30 + 26 * at, 30, 56 + 26 * at, 72)))
        glyphs.append(Glyph(UNMAPPED if at < 5 else letter, box, 42 / PRINT_SCALE, at))
    assert [glyph.text for glyph in with_recognised(glyphs, printed)] == list("1624AD")


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ("臺灣農业與漁業的種類這麼豐富", "臺灣農業與漁業的種類這麼豐富"),
        ("这种农業发达", "这种农业发达"),
    ],
)
def test_a_stray_character_of_the_other_script_is_mended(read, meant):
    strip = ocr.Strip(read, [[30 * at, 20] for at in range(len(read))], [1] * len(read), 40, False)
    assert "".join(glyph.text for glyph in glyphs_of([strip], 1)) == meant


@pytest.mark.parametrize("degrees", [-7, -2, 0.5, 4])
def test_the_tilt_is_measured(degrees):
    image = Image.open(TILTED).convert("L").rotate(degrees, expand=True, fillcolor="white")
    assert tilt_of(image) == pytest.approx(-2 - degrees, abs=0.2)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: Image.new("1", (11_000, 11_000)).save(path), "110 megapixels"),
        (lambda path: Image.new("1", (14_000, 14_000)).save(path), "110 megapixels"),
        (lambda path: Image.new("1", (10, 13_000)).save(path), "12,000 pixels"),
        (lambda path: path.write_bytes(TILTED.read_bytes()[:500]), "damaged"),
    ],
)
def test_an_unreadable_picture_names_its_cause(tmp_path, write, cause):
    write(tmp_path / "a.png")
    with pytest.raises(InputError, match=f"a.png.*{cause}"):
        read_exam(tmp_path / "a.png")


def test_too_many_scanned_pages_are_refused_before_any_is_read(tmp_path):
    page = Image.new("1", (8, 8))
    page.save(tmp_path / "a.tiff", save_all=True, append_images=[page] * messages.MOST_PAGES)
    with pytest.raises(InputError, match="501 scanned pages"):
        read_exam(tmp_path / "a.tiff")
