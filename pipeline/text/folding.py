"""Folding for matching, and sentences. Folded text is never shown to a user."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opencc import OpenCC

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"

# NFKC mends the Kangxi radicals but not the Radicals Supplement, which PDF extraction also emits.
# The pairs are Unicode's Equivalent_Unified_Ideograph, for the radicals that are words themselves.
_RADICALS = str.maketrans(
    "⺁⺇⺌⺍⺎⺏⺐⺑⺒⺓⺔⺕⺛⺜⺝⺞⺟⺠⺧⺩⺬⺮⺶⺷⺸⺺⺻⺼⺽⻁⻂⻃⻄⻅⻆⻇⻉⻊⻋⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻟⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
    "厂几小小兀尣尢尣巳幺彑彐旡日月歺母民牛王示竹羊羊羊聿聿肉臼虎衤覀西见角角贝足车長镸长门雨青韦页风飞食飠首马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
)
_LOOK_ALIKE = re.compile("[\u2e80-\u2fdf\uf900-\ufaff\U0002f800-\U0002fa1f]")
_VARIANTS = (("著", "着"), ("甚么", "什么"), ("妳", "你"), ("牠", "它"))  # t2s leaves these apart
_HAN_GAP = re.compile(f"(?<=[{HAN}])\\s+(?=[{HAN}])")
_SENTENCE = re.compile(r".+?(?:[。！？!?；;\n]+[」』”’）)]*\s*|\.\s+|\Z)", re.DOTALL)
_RUN = re.compile(f"[{HAN}]+|[a-z0-9]+")


def mend(text: str) -> str:
    """Replace radicals and compatibility ideographs with the characters that they look like."""
    return _LOOK_ALIKE.sub(
        lambda match: unicodedata.normalize("NFKC", match[0].translate(_RADICALS)), text
    )


@lru_cache(maxsize=256)  # Several stages fold the same question and evidence in turn.
def fold(text: str) -> str:
    """One spelling for every script, width, case and variant of the same words."""
    # Without these most text is already normal, and NFKC, the slow step, returns at once.
    for wide, narrow in zip("，；：？！（）", ",;:?!()", strict=True):
        text = text.replace(wide, narrow)
    text = _HAN_GAP.sub("", unicodedata.normalize("NFKC", mend(text)))
    # OpenCC stops at a NUL and cannot take a lone surrogate.
    text = text.replace("\0", " ").encode(errors="replace").decode()
    text = _simplifier().convert(text).lower()
    for variant, plain in _VARIANTS:
        text = text.replace(variant, plain)
    return text


def bare(text: str) -> str:
    """Folded, without spaces or punctuation."""
    return "".join(filter(str.isalnum, fold(text)))


def sentences(text: str) -> list[str]:
    """Cut after each sentence; the pieces join back into the text."""
    return _SENTENCE.findall(text)


def grams(folded: str) -> list[str]:
    """The characters and character pairs of Chinese text; other words and numbers stay whole."""
    found: list[str] = []
    for run in _RUN.findall(folded):
        if run.isascii():
            found.append(run)
        else:
            found.extend(run)
            found.extend(map(str.__add__, run, run[1:]))
    return found


@cache
def _simplifier() -> OpenCC:
    from opencc import OpenCC

    return OpenCC("t2s")
