from pipeline.documents.lines import HIDE, UNHIDE
from tests.documents.builders import texts_of, write_open_document

STYLES = """
<text:list-style style:name="L">
<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
<text:list-level-style-number text:level="2" style:num-format="A" style:num-suffix=")"/>
</text:list-style>
<style:style style:name="up" style:family="text">
<style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="key" style:family="text">
<style:text-properties text:display="none"/></style:style>"""


def listing(*items, attributes=""):
    inside = "".join(f"<text:list-item>{item}</text:list-item>" for item in items)
    return f"<text:list {attributes}>{inside}</text:list>"


def test_lists_are_numbered_and_go_on_where_they_say_so(tmp_path):
    question = "<text:p>哪裡？</text:p>" + listing("<text:p>東</text:p>", "<text:p>西</text:p>")
    body = "".join(
        listing(question, attributes=f'text:style-name="L" {going_on}')
        for going_on in ("", 'text:continue-numbering="true"', "")
    )
    texts = texts_of(write_open_document(tmp_path / "a.odt", "text", body, STYLES))
    assert texts == [text for n in (1, 2, 1) for text in (f"{n}. 哪裡？", "A) 東", "B) 西")]


def test_text_is_read_as_it_is_shown(tmp_path):
    body = (
        "<text:tracked-changes><text:p>刪掉的</text:p></text:tracked-changes>"
        '<text:p>1:10<text:span text:style-name="up">5</text:span><text:s text:c="2"/>'
        "<text:ruby><text:ruby-base>島</text:ruby-base><text:ruby-text>dǎo</text:ruby-text>"
        "</text:ruby><office:annotation><text:p>批註</text:p></office:annotation>"
        '<text:span text:style-name="key">答案：B</text:span></text:p>'
    )
    texts = texts_of(write_open_document(tmp_path / "a.odt", "text", body, STYLES))
    assert texts == [f"1:10^5  島{HIDE}答案：B{UNHIDE}"]
