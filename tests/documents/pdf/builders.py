"""Small PDFs with text, rules and drawings. Distances are from the top left."""


def shown(x, top, text, size=10, style="", matrix="1 0 0 1"):
    code = text.encode("utf-16-be").hex()
    return f"q BT {style} /F {size} Tf {matrix} {x} {842 - top} Tm <{code}> Tj ET Q"


def rule(left, top, right, bottom):
    return f"{left} {842 - top} m {right} {842 - bottom} l S"


def frame(left, top, width, height):
    return f"{left} {842 - top - height} {width} {height} re S"


def hill(left, top, width, height):
    """A grey triangle, which stands for any picture."""
    base = 842 - top - height
    corners = f"{left} {base} m {left + width / 2} {842 - top} l {left + width} {base} l"
    return f"q 0.4 g {corners} f Q"


def table(left, top, rows, width=44, caption=None):
    """Each row is 18 points high. The caption stands above."""
    drawn = [(left + 10, top - 6, caption)] if caption else []
    for down, row in enumerate(rows):
        for across, text in enumerate(row):
            x, y = left + width * across, top + 18 * down
            drawn += [frame(x, y, width, 18), (x + 2, y + 14, text)]
    return drawn


def column(lines, x=50, top=100):
    return [(x, top + 16 * number, line) for number, line in enumerate(lines)]


def write_pdf(path, *pages, mapped=True, trailer="", boxes=""):
    """Each page lists (x, distance from the top, text); every glyph is 10 points square.

    A string among them is drawn as it is.
    """
    ordering = "Adobe) /Ordering (Identity"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids ["
        + " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
        + "] >>",
        "<< /Type /Font /Subtype /Type0 /BaseFont /Test /Encoding /Identity-H "
        + ("/ToUnicode /Identity-H " if mapped else "")
        + "/DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Test /DW 1000 "
        f"/CIDSystemInfo << /Registry ({ordering}) /Supplement 0 >> >>] >>",
    ]
    for number, page in enumerate(pages):
        stream = "\n".join(each if isinstance(each, str) else shown(*each) for each in page)
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] {boxes} "
            f"/Resources << /Font << /F 3 0 R >> >> /Contents {5 + 2 * number} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    text, offsets = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        offsets += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    path.write_text(
        f"{text}xref\n0 {size}\n0000000000 65535 f \n{offsets}"
        f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(text)}\n%%EOF\n"
    )
    return path
