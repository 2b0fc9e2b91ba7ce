"""Small docx, PDF, xlsx and EPUB files, built from text."""

import zipfile

from openpyxl import Workbook

from pipeline.documents.formats import detect_format, read_document

W = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="urn:math" xmlns:mc="urn:alternatives" xmlns:r="urn:links" xmlns:x="urn:drawings"'
)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def write_docx(path, *blocks, numbering="", styles="", extra=None, namespaces=W):
    body = "".join(each if each.startswith("<") else paragraph(each) for each in blocks)
    parts = {"document": f"<w:body>{body}</w:body>", "numbering": numbering, "styles": styles}
    members = {
        f"word/{tag}.xml": f"<w:{tag} {namespaces}>{xml}</w:{tag}>" for tag, xml in parts.items()
    }
    return write_zip(path, members | (extra or {}))


def write_open_document(path, kind, body, styles=""):
    """`kind` is text or spreadsheet."""
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    names = " ".join(f'xmlns:{n}="{urn}:{n}:1.0"' for n in ("office", "text", "table", "style"))
    content = (
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    )
    members = {
        "mimetype": f"application/vnd.oasis.opendocument.{kind}",
        "content.xml": f"<office:document-content {names}>{content}</office:document-content>",
    }
    return write_zip(path, members)


def rewrite_zip(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: change(archive.read(name).decode()) for name in archive.namelist()}
    return write_zip(path, members)


def texts_of(path):
    """The lines of a document that are not empty."""
    lines = read_document(path, detect_format(path), None).lines
    return [line.text for line in lines if line.text.strip()]


def write_xlsx(path, sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def write_epub(path, chapters, extra=None):
    items = "".join(f'<item id="{name}" href="{name}.xhtml"/>' for name in chapters)
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
        "book/all.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    for name, body in sorted(chapters.items()):
        members[f"book/{name}.xhtml"] = f'<?xml version="1.0"?><html><body>{body}</body></html>'
    return write_zip(path, members | (extra or {}))
