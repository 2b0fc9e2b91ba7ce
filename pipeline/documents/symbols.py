"""The characters that symbol fonts draw in place of letters."""

from __future__ import annotations

from pipeline.documents.list_labels import CIRCLED


def _from(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


_DRAWN = {
    "wingdings": _from(0x81, CIRCLED[:10])
    | _from(0x8C, CIRCLED[:10])
    | _from(0xDF, "←→↑↓")
    | _from(0xE7, "←→↑↓")
    | _from(0xFB, "╳√☒☑")
    | {0x6C: "●", 0x6D: "○", 0x6E: "■", 0x6F: "□", 0x75: "◆", 0xA1: "○", 0xA8: "□", 0xAB: "★"},
    "wingdings 2": _from(0x6A, CIRCLED[:10])
    | _from(0x75, CIRCLED[:10])
    | _from(0x4F, "╳√☒☑")
    | {0x99: "○", 0xA3: "□"},
    "symbol": _from(0x41, "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ")
    | _from(0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ")
    | _from(0xA2, "′≤⁄∞")
    | _from(0xAB, "↔←↑→↓°±″≥×∝∂•÷≠≡≈…")
    | {0xD6: "√", 0xDE: "⇒"}
    | {code: chr(code) for code in b" !#%&()+,-./0123456789:;<=>?[]_{|}~"},
}
_PRIVATE_PAGE = 0xF000


def drawn(font: str, text: str) -> str:
    """A file stores a symbol by its code in the font, plain or moved into a private page."""
    symbols = _DRAWN.get(font.lower())
    if symbols is None:
        return text
    return "".join(
        symbols.get(ord(each)) or symbols.get(ord(each) - _PRIVATE_PAGE, each) for each in text
    )
