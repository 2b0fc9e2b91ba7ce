"""Whether a question points at a figure, a photograph or a table."""

from __future__ import annotations

import re
import unicodedata

from pipeline.documents.layout.cues import FIGURE_NAME
from pipeline.documents.lines import PICTURE

_FIGURE = "[圖图](?![書书騰腾謀谋利們们坦])"
_TABLE = "表(?![示達达現现演決决面明揚扬態态情述彰])"
_NUMBERED = (
    r"\s*(?:[(（]\s*[\d一二三四五六七八九十甲乙丙丁]+\s*[)）]|\d+(?!\d"
    r"|\s*[年人名位個个次])|[一二三四五六七八九十]+(?=[\W中為为是所的]|$))"
)
_REFERENCE = re.compile(
    "|".join(
        (
            PICTURE,
            f"[如附下上右左見见讀读看依據据該该此本](?:列|方|面的?)?{_FIGURE}",
            f"(?:[附右左]|[如見见][下上]?|(?<![天手留])[下上])(?:列|方)?{_TABLE}",
            f"(?<![試试企意地版宏藍蓝]){_FIGURE}(?:{_NUMBERED}|[中示]|所示|[甲乙丙丁])",
            f"(?<![代發发地外年手鐘钟列]){_TABLE}(?:{_NUMBERED}|中|所示)",
            f"照片{_NUMBERED}|[如附下上右左]照片|照片中|[圖图]片中|[下上右左][列方面]?的?漫[畫画]",
            r"[讀读][^，。？]{1,20}[圖图][，,。]",
            r"\.(?:jpe?g|png|gif)(?![a-z])",
            r"\b(?:figure|fig\.|table) \d|\b(?:diagram|picture|map|graph|table) (?:below|above)",
        )
    ),
    re.IGNORECASE,
)

_WITHIN_A_WORD = re.compile("(?<=[試试企意版宏藍蓝])[圖图]|(?<=[代發发])表")
# OCR takes 一 for a dash, and a paper may number its captions and its stems differently.
_SPELLINGS = str.maketrans("图-−—–―_一二三四五六七八九", "圖111111123456789")


def figure_names(text: str) -> set[str]:
    """Each figure or table that the text names, in one spelling."""
    return {
        unicodedata.normalize("NFKC", name["kind"] + (name["enclosed"] or name["bare"]))
        .translate(_SPELLINGS)
        .replace(" ", "")
        .lower()
        for name in FIGURE_NAME.finditer(text)
        if name["enclosed"] or not _WITHIN_A_WORD.match(text, name.start())
    }


def needs_figure(text: str) -> bool:
    return bool(_REFERENCE.search(text))
