"""HTML as a browser shows it, and Markdown."""

import pytest

from pipeline.documents import limits
from pipeline.errors import InputError
from tests.documents.builders import texts_of


@pytest.fixture
def shown(tmp_path):
    def shown(text, name="a.html"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return texts_of(tmp_path / name)

    return shown


@pytest.mark.parametrize("opening", ["<font>", "<sup>", "<div>", "<table><tr><td>"])
def test_unclosed_tags_lose_nothing(shown, opening):
    texts = [f"第{number}行" for number in range(1100)]
    assert shown("".join(f"{opening}{text}<br>" for text in texts)) == texts


def test_nesting_has_a_limit(shown, monkeypatch):
    monkeypatch.setattr(limits, "UNCLOSED_TAGS", 10)
    assert len(shown("<div>島</div><p>海<br>" * 20)) == 40
    with pytest.raises(InputError, match="never closed"):
        shown("<div>島" * 20)


@pytest.mark.parametrize(
    ("page", "texts"),
    [
        ("<html><p>澎湖</p></html><html><title>乙</title><p>金門</p></html>", ["澎湖", "金門"]),
        ("<style>.o{list-style:upper-alpha}</style><ol class=o><li>東<li>西", ["A. 東", "B. 西"]),
        ('<ul style="list-style-type: lower-alpha"><li>東</ul><ul><li>西', ["a. 東", "西"]),
        (
            "<style>??{list-style:decimal}</style><ol start=4><li>東<li value=9>西",
            ["4. 東", "9. 西"],
        ),
        ("<p>1:10<sup>5</sup>，3m<sup>2</sup><sup><a href=#n>1</a></sup>", ["1:10^5，3m²"]),
        ("<math><mfrac><mn>3</mn><mn>8</mn></mfrac></math>", ["3/8"]),
        (
            "<p>首都是<del>臺南</del><u><span>&nbsp;&nbsp;</span></u>，港口是<input>。",
            ["首都是____，港口是____。"],
        ),
        ("<table><tr><td>題號<td>1<tr><td>答案<td>B</table>", ["題號\t1", "答案\tB"]),
        ("<pre>東\n西</pre><p>南\n北", ["東", "西", "南北"]),
    ],
)
def test_a_page(shown, page, texts):
    assert shown(page) == texts


@pytest.mark.parametrize("name", ["a.xls", "a.doc"])
def test_an_export_that_only_has_an_office_name(shown, name):
    assert shown("<table><tr><td>東<td>西</table>", name) == ["東\t西"]


def test_markdown_keeps_exponents_and_text_after_much_space(shown):
    assert shown(f"1:10<sup>5</sup>\n{' ' * 40_000}完", "a.md") == ["1:10^5", "完"]
