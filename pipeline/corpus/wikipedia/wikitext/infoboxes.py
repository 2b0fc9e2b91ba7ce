"""The values of an infobox, as short paragraphs that name the article's subject."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from pipeline.corpus.wikipedia.wikitext.lists import on_one_line
from pipeline.text.folding import HAN

_PARAGRAPH_LENGTH = 100
_FEWEST_FIELDS = 3
_INFOBOX = re.compile("infobox|taxobox|speciesbox|信息框|[資资][訊讯]框")
_OTHER_BOX = re.compile("nav|[導导]航|sidebar|image|[圖图]|map|chart|box|succession|^s-")
_CHINESE = re.compile(f"[{HAN}]")
_WORD = re.compile(r"\w")
_NUMBERING = re.compile(r"(?<!km)\d{1,2}$")
# A value, and the field beside it that says what it is: data1 and label1.
_LABELLED_BY = (("data", "label"), ("_name", "_title"), ("_name", "_type"), ("_date", "_title"))
_LAYOUT = re.compile(
    r"\b(?:image\w*|img|photo|logo|flag|seal|map\w*|pushpin|caption|alt|size|width|\w*colou?r"
    r"|\w*style|class|align|embed|child|module|signature|website|url|ref|footnotes?|link|(?:label|type|title)\d*"
    r"|coord\w*|lat[dms]?|long[dms]?|as of|fetchwikidata)\b"
    "|[圖图][片像說说檔]|地[圖图]|[顏颜]色|大小|尺寸|[網网][站址]|[簽签]名"
)
_NO_FACT = re.compile(r"(?i)\.(?:jpe?g|png|svg|gif|tiff?|webp|og[ga])$|^(?:yes|no|auto|\d+px)$|//")
# The commoner fields that English names, so that a question in Chinese finds them.
_LABELS = {
    field: label
    for label, fields in {
        "名稱": "name,official name,conventional long name",
        "別名": "other name,other names,nickname,alias",
        "首都": "capital",
        "最大城市": "largest city",
        "官方語言": "official languages",
        "語言": "language,languages,common languages",
        "宗教": "religion",
        "民族": "ethnic groups",
        "政體": "government type",
        "貨幣": "currency",
        "國家": "country",
        "位置": "location,place",
        "行政中心": "seat",
        "人口": "population,population total,population estimate,population census",
        "人口密度": "population density,population density km2",
        "面積": "area,area km2,area total km2",
        "海拔": "elevation,elevation m",
        "高度": "height",
        "長度": "length,length km",
        "深度": "depth,max-depth",
        "山脈": "range",
        "源頭": "source,origin",
        "河口": "mouth",
        "流域面積": "basin size,watershed",
        "出生日期": "birth date,date of birth",
        "出生地": "birth place,place of birth",
        "逝世日期": "death date,date of death",
        "逝世地": "death place,place of death",
        "國籍": "nationality",
        "職業": "occupation",
        "職位": "office",
        "政黨": "party",
        "上任": "term start",
        "卸任": "term end",
        "在位": "reign",
        "前任": "predecessor",
        "繼任": "successor",
        "父親": "father",
        "母親": "mother",
        "配偶": "spouse",
        "成立": "founded,foundation,formation,established,established date,year start",
        "結束": "dissolved,year end",
        "創辦人": "founder",
        "總部": "headquarters",
        "日期": "date",
        "結果": "result",
        "參戰方": "combatant",
        "指揮官": "commander",
        "作者": "author",
    }.items()
    for field in fields.split(",")
}
_UNITS = {"density km2": "人每平方公里", " km2": "平方公里", " km": "公里", " m": "公尺"}


def infobox_paragraphs(name: str, fields: Mapping[str, str], subject: str) -> Iterator[str]:
    """Nothing, unless the template is an infobox.

    Many have a plain Chinese name, such as 藝人, and are known by having fields for facts.
    """
    is_named_so = bool(_INFOBOX.search(name))
    if not is_named_so and (len(fields) < _FEWEST_FIELDS or _OTHER_BOX.search(name)):
        return
    facts = list(_facts(fields, subject, with_unknown=is_named_so))
    if not is_named_so and len(facts) < _FEWEST_FIELDS:
        return
    said: list[str] = []
    for fact in facts:
        if said and sum(map(len, said)) + len(fact) > _PARAGRAPH_LENGTH:
            yield _sentence(subject, said)
            said = []
        said.append(fact)
    if said:
        yield _sentence(subject, said)


def _facts(fields: Mapping[str, str], subject: str, *, with_unknown: bool) -> Iterator[str]:
    for key, markup in fields.items():
        if not markup or markup == subject:
            continue
        field, value = key.replace("_", " ").lower(), on_one_line(markup)
        label = _own_label(key, fields) or _LABELS.get(_NUMBERING.sub("", field))
        if not label and not _LAYOUT.search(field) and (with_unknown or _CHINESE.search(field)):
            label = field
        if label and _WORD.search(value) and not _NO_FACT.search(value):
            units = (unit for ending, unit in _UNITS.items() if field.endswith(ending))
            yield f"{label}：{value}{next(units, '') if value[-1].isdecimal() else ''}"


def _own_label(key: str, fields: Mapping[str, str]) -> str:
    keys = (key.replace(value, label) for value, label in _LABELLED_BY if value in key)
    return next(filter(None, map(fields.get, keys)), "")


def _sentence(subject: str, facts: list[str]) -> str:
    return "，".join(filter(None, [subject, *facts])).rstrip("。") + "。"
