"""Word files as Word shows them."""

from email.message import EmailMessage

import pytest

from pipeline.documents.lines import PICTURE
from pipeline.errors import InputError
from tests.documents.builders import W, paragraph, run, table, texts_of, write_docx

LEVEL = '<w:lvl w:ilvl="0"><w:numFmt w:val="upperLetter"/><w:lvlText w:val="(%1)"/></w:lvl>'
LIST = '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
LETTERED = f'<w:abstractNum w:abstractNumId="0">{LEVEL}</w:abstractNum>{LIST}'
RAISED, UNDERLINED = '<w:vertAlign w:val="superscript"/>', '<w:u w:val="single"/>'


@pytest.fixture
def shown(tmp_path):
    return lambda *blocks, **parts: texts_of(write_docx(tmp_path / "a.docx", *blocks, **parts))


def item(*runs, mark=""):
    listed = '<w:numPr><w:numId w:val="1"/></w:numPr>'
    return paragraph(*runs, properties=f"{listed}<w:rPr>{mark}</w:rPr>")


def math(tag, **parts):
    inside = "".join(f"<m:{n}><m:r><m:t>{text}</m:t></m:r></m:{n}>" for n, text in parts.items())
    return f"<m:oMath><m:{tag}>{inside}</m:{tag}></m:oMath>"


def box(*content):
    return f"<x:shape><w:txbxContent>{paragraph(*content)}</w:txbxContent></x:shape>"


@pytest.mark.parametrize("change", ["del", "moveFrom"])
def test_a_deleted_item_takes_no_label(shown, change):
    gone = item(f"<w:{change}>{run('基隆')}</w:{change}>", mark=f"<w:{change}/>")
    added = item(f"<w:ins>{run('花蓮')}</w:ins>")
    assert shown(item("宜蘭"), gone, added, gone, numbering=LETTERED) == ["(A) 宜蘭", "(B) 花蓮"]


def test_a_deleted_paragraph_mark_joins_two_paragraphs(shown):
    halves = item("蘭陽", mark="<w:del/>"), item("平原")
    assert shown(*halves, numbering=LETTERED) == ["(A) 蘭陽平原"]


def test_a_deleted_row_is_gone(shown):
    rows = table(["舊"], ["新"]).replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>", 1)
    assert shown(rows) == ["新"]


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        ([math("f", num="2", den="5")], "2/5"),
        ([math("f", num="a+b", den="2")], "(a+b)/2"),
        ([math("sSup", e="10", sup="6")], "10^6"),
        ([math("rad", deg="", e="2")], "√2"),
        ([math("d", e="x")], "(x)"),
        ([r'<w:fldSimple w:instr="EQ \F(3,4)"/>'], "3/4"),
        (["5×10", run("1", RAISED), run("2", RAISED), "人"], "5×10^12人"),
        (["36000km", run("2", RAISED)], "36000km²"),
        (["北緯23", run("o", RAISED)], "北緯23°"),
        (["21", run("st", RAISED)], "21st"),
        (['<w:r><w:sym w:font="Symbol" w:char="F0B4"/></w:r>'], "×"),
        ([run("\uf0e0傁", '<w:rFonts w:ascii="Wingdings"/>')], "→傁"),
        (["首都是", run("　　", UNDERLINED), "市。"], "首都是____市。"),
        (["首都是", run("　臺北　", UNDERLINED), "市。"], "首都是____臺北____市。"),
        (["（", run("　　", UNDERLINED), "）1.何地？", run("　　", UNDERLINED)], "（ ）1.何地？ "),
    ],
)
def test_formatting_that_carries_meaning(shown, runs, text):
    assert shown(paragraph(*runs)) == [text]


def test_of_several_notations_one_is_read(shown):
    def either(choice):
        both = f"<mc:Choice>{choice}</mc:Choice><mc:Fallback><w:t>╳</w:t></mc:Fallback>"
        return f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"

    assert shown(paragraph(either('<x:symEx x:char="2573"/>'), either("<w:t>○</w:t>"))) == ["╳○"]


def test_every_box_of_a_group_is_read_once(shown):
    def drawing(*shapes):
        return f"<w:r><w:drawing>{''.join(shapes)}</w:drawing></w:r>"

    group = drawing(box("阿美：海邊"), box("阿傑：山上", drawing(box("附註"))), "<x:pic/>")
    assert shown(paragraph("誰對？", group)) == [
        f"誰對？{PICTURE}",
        "阿美：海邊",
        "阿傑：山上",
        "附註",
    ]


def test_strict_ooxml(shown):
    strict = W.replace("schemas.openxmlformats.org", "purl.oclc.org/ooxml").replace("/2006", "")
    assert shown(item("宜蘭"), numbering=LETTERED, namespaces=strict) == ["(A) 宜蘭"]


def test_a_list_that_a_style_defines(shown):
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:numStyleLink w:val="選項"/></w:abstractNum>'
        f'<w:abstractNum w:abstractNumId="7"><w:styleLink w:val="選項"/>{LEVEL}</w:abstractNum>'
    )
    assert shown(item("宜蘭"), item("花蓮"), numbering=numbering + LIST) == ["(A) 宜蘭", "(B) 花蓮"]


@pytest.mark.parametrize("name", ["part.mht", "part.html", "part.txt", "part.docx"])
def test_an_embedded_file_is_read_in_its_place(tmp_path, shown, name):
    message = EmailMessage()
    message.set_content("<p>中段</p>", subtype="html", cte="base64")
    content = {
        "part.mht": message.as_bytes(),
        "part.html": "<p>中段</p>",
        "part.txt": "中段",
        "part.docx": write_docx(tmp_path / "inner.docx", "中段").read_bytes(),
    }
    links = f'<Relationships><Relationship Id="c" Target="/word/{name}"/></Relationships>'
    extra = {f"word/{name}": content[name], "word/_rels/document.xml.rels": links}
    assert shown("前段", '<w:altChunk r:id="c"/>', "後段", extra=extra) == ["前段", "中段", "後段"]


def test_a_file_of_pictures_says_how_to_have_them_read(shown):
    with pytest.raises(InputError, match=r"only pictures.*PDF"):
        shown(paragraph("<w:r><w:drawing/></w:r>"))
