"""Two editions of a small textbook, and exams on it."""

from docx import Document
from openpyxl import Workbook

from tests.documents.pdf.builders import column, hill, write_pdf
from tests.web.servers import FORTS, RIVERS

TOWN = [
    "青溪鎮的鎮長任期是四年，可以連任一次。",
    "青溪鎮的圖書館每個星期一休館。",
    "鎮上的老街以販賣木屐聞名。",
]
OLD_EDITION = {"第一課 河川": RIVERS, "第二課 城堡": FORTS, "第三課 家鄉": TOWN}
NEW_EDITION = OLD_EDITION | {"第三課 家鄉": [TOWN[0].replace("四年", "六年"), *TOWN[1:]]}
PAPER = """1. 臺灣最長的河川是哪一條？ (A)淡水河 (B)濁水溪 (C)高屏溪 (D)大甲溪
2. 熱蘭遮城是誰興建的？ (A)日本人 (B)英國人 (C)荷蘭人 (D)法國人
3. 小提琴有幾根弦？ (A)三根 (B)四根 (C)五根 (D)六根
"""
BANK = [
    ["題號", "題目", "A", "B", "C", "答案", "命題老師"],
    ["1", "臺灣最長的河川是哪一條？", "淡水河", "濁水溪", "高屏溪", "B", "甲"],
    ["2", "熱蘭遮城是誰興建的？", "日本人", "英國人", "荷蘭人", "A", "乙"],
    ["3", "青溪鎮的鎮長任期是幾年？", "兩年", "四年", "六年", "B", "丙"],
]


def as_markdown(lessons):
    return [text for title, paragraphs in lessons.items() for text in (f"# {title}", *paragraphs)]


def write_docx(path, sections):
    document = Document()
    for heading, paragraphs in sections.items():
        document.add_heading(heading, 1)
        for paragraph in paragraphs:
            document.add_paragraph(paragraph)
    document.save(path)
    return path


def write_bank(path):
    book = Workbook()
    for row in BANK:
        book.active.append(row)
    book.save(path)
    return path


def write_pictured_paper(path):
    options = ["(A)淡水河", "(B)濁水溪", "(C)高屏溪"]
    lines = ["1.臺灣最長的河川是哪一條？", *options, "2.圖(一)的甲是哪一條河川？", *options]
    return write_pdf(path, [*column(lines), hill(300, 100, 100, 80), (330, 196, "圖(一)")])
