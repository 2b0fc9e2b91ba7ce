from lxml import etree
from pptx import Presentation
from pptx.util import Cm

from pipeline.exams import read_exam
from tests.documents.builders import texts_of
from tests.exams.readings import brief

TITLE_ONLY, EMPTY = 5, 6


def add_slide(deck, layout=EMPTY):
    return deck.slides.add_slide(deck.slide_layouts[layout])


def add_text(shapes, text, left, top):
    frame = shapes.add_textbox(Cm(left), Cm(top), Cm(5), Cm(1)).text_frame
    frame.text = text
    return frame


def test_shapes_are_read_by_position_and_not_as_they_were_added(tmp_path):
    deck = Presentation()
    slide = add_slide(deck, TITLE_ONLY)
    cells = slide.shapes.add_table(1, 2, 0, Cm(12), Cm(9), Cm(1)).table.rows[0].cells
    cells[0].text, cells[1].text = "左格", "右格"
    group = slide.shapes.add_group_shape()
    add_text(group.shapes, "右", 9, 5.9)
    add_text(group.shapes, "左", 1, 6)
    slide.shapes.title.text = "離島"
    deck.save(tmp_path / "a.pptx")
    assert texts_of(tmp_path / "a.pptx") == ["離島", "左", "右", "左格\t右格"]


def test_automatic_labels_speakers_notes_and_hidden_slides(tmp_path):
    deck = Presentation()
    slide, hidden = add_slide(deck), add_slide(deck)
    for option in add_text(slide.shapes, "澎湖\n綠島", 1, 5).paragraphs:
        style = option._p.get_or_add_pPr()
        etree.SubElement(style, style.tag.replace("pPr", "buAutoNum"), type="alphaUcParenBoth")
    add_text(slide.shapes, "1.哪裡有雙心石滬？", 1, 1)
    slide.notes_slide.notes_text_frame.text = "答案：A"
    add_text(hidden.shapes, "2.備用題？(A)甲(B)乙", 1, 1)
    hidden.element.set("show", "0")
    deck.save(tmp_path / "a.pptx")
    exam = read_exam(tmp_path / "a.pptx")
    assert brief(exam) == [("哪裡有雙心石滬？", "澎湖|綠島", "A")]
    assert exam.notes == ("slide 2 is hidden and was left out",)
