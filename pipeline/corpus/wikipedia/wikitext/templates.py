"""Templates to text: a phrase, the page's name, a region's word or an infobox."""

from __future__ import annotations

import re
from collections.abc import Mapping

from pipeline.corpus.wikipedia.places import country
from pipeline.corpus.wikipedia.variants import REGIONS, Wordings
from pipeline.corpus.wikipedia.wikitext.infoboxes import infobox_paragraphs
from pipeline.corpus.wikipedia.wikitext.phrases import NUMBER, renderer
from pipeline.corpus.wikipedia.wikitext.tags import unshielded
from pipeline.text.folding import HAN

_PAGE_NAME = re.compile("(?:FULL|BASE|ROOT|SUB)?PAGENAME(BASE)?")
_CHINESE = re.compile(f"[{HAN}]")
_QUALIFIER = re.compile(r" ?\([^()]*\)$")
_FLAG_YEAR = re.compile(r"-\d{4}$")
_CONVERSIONS = re.compile("noteta(?:-lite)?|ta|全文字[詞词][轉转][換换]")
_REGIONAL_WORD = re.compile("地[区區]用[词詞]\\d?")
_CONSTANTS = {"!": "|", "ndash": "–", "mdash": "—", "nbsp": " ", "snd": " – "} | {
    mark: mark for mark in "=·•〈〉《》"
}


class Templates:
    """Those of one page."""

    def __init__(self, title: str, wordings: Wordings) -> None:
        self._title, self._wordings = title, wordings
        self.infoboxes: list[str] = []
        """Paragraphs, which stand apart from the prose."""

    def text(self, call: str, follows_text: bool) -> str:
        """`call` is what stands between the braces. Boxes and notices give nothing."""
        written, values, fields = _parts(call)
        name = written.lower().replace("_", " ")
        if name.startswith("formatnum:"):
            return written.partition(":")[2].strip()
        if page_name := _PAGE_NAME.fullmatch(written):
            return _QUALIFIER.sub("", self._title) if page_name[1] else self._title
        # {{JPN}} is a country, and {{jpn|…}} a Japanese word. {{CHN-1912}} has an older flag.
        if not values and (known := _CONSTANTS.get(name) or country(_FLAG_YEAR.sub("", written))):
            return fields.get("name") or known
        if render := renderer(name):
            return render(values or [""], fields)
        if _REGIONAL_WORD.fullmatch(name):
            return self._regional_word(fields)
        if _CONVERSIONS.fullmatch(name):
            for rule in (*values, *fields.values()):
                self._wordings.shown(unshielded(rule))
            return ""
        self.infoboxes += infobox_paragraphs(name, fields, self._title)
        # An unknown template around one number is most often a unit or a currency. One around
        # Chinese words styles them, unless it opens its line, as a hatnote does.
        only = values[0] if len(values) == 1 else ""
        return only if NUMBER.fullmatch(only) or (follows_text and _CHINESE.search(only)) else ""

    def _regional_word(self, fields: Mapping[str, str]) -> str:
        words = {f"zh-{key.removeprefix('zh-')}": word for key, word in fields.items() if word}
        word = self._wordings.choose({key: words[key] for key in REGIONS if key in words})
        return f"{word}（{fields['start']}）" if fields.get("start") else word


def _parts(call: str) -> tuple[str, list[str], dict[str, str]]:
    """The name, the numbered values in order, and the named ones."""
    name, *parameters = call.split("|")
    numbered: dict[int, str] = {}
    fields = {}
    unnamed = 0
    for parameter in parameters:
        key, equals, value = parameter.partition("=")
        key = key.strip()
        if not equals:
            unnamed += 1
            numbered[unnamed] = key
        elif key.isdecimal() and len(key) < 4:
            numbered[int(key)] = value.strip()
        else:
            fields[key] = value.strip()
    return name.strip(), [numbered[place] for place in sorted(numbered)], fields
