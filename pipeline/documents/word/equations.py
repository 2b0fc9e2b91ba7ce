"""Office's equations and Word's older EQ fields, each as one line of text."""

from __future__ import annotations

import re

from lxml.etree import _Element as Element

from pipeline.documents.archives import local_name
from pipeline.documents.list_labels import CIRCLED
from pipeline.documents.typography import fraction, raised, term

_ENCLOSED = re.compile(r"eq\s*\\o\s*(?:\\a[clr])?\s*\(\s*[○◯□]\s*[,，;]\s*(\w+)\s*\)", re.I)
_OVERPRINTED = re.compile(r"eq\b.*\\o.*\\s\s*\\up.*\)\s*[,，;]([^()]*)\)", re.I)
_FRACTION = re.compile(r"\\f\s*\(([^(),，;]*)[,，;]([^()]*)\)", re.I)
_ROOT = re.compile(r"\\r\s*\([,，;]?([^()]*)\)", re.I)
_LONGEST_FIELD = 500


def math_text(element: Element) -> str:
    name = local_name(element)
    if name == "t":
        return element.text or ""
    if name == "del" or name.endswith("Pr"):
        return ""
    parts = [(local_name(child), math_text(child)) for child in element]
    part = dict(parts).get
    if name == "f":
        return fraction(part("num", ""), part("den", ""))
    if name == "sup":
        return raised("".join(text for _, text in parts))
    if name == "rad":
        return f"{raised(part('deg', ''))}√{term(part('e', ''))}"
    if name == "d":
        inside = ",".join(text for role, text in parts if role == "e")
        return _character(element, "begChr", "(") + inside + _character(element, "endChr", ")")
    operator = _character(element, "chr", "∫") if name == "nary" else ""
    return operator + "".join(text for _, text in parts)


def field_text(code: str) -> str:
    """What an EQ field draws, which Word does not store; nothing for any other field."""
    code = code.strip()[:_LONGEST_FIELD]
    if enclosed := _ENCLOSED.search(code):
        inside = enclosed[1]
        if inside.isdecimal() and 0 < int(inside) <= len(CIRCLED):
            return CIRCLED[int(inside) - 1]
        return f"({inside})"
    if guided := _OVERPRINTED.match(code):
        return guided[1]
    if not re.match(r"eq\b", code, re.I):
        return ""
    text = _ROOT.sub(lambda root: f"√{term(root[1])}", code[2:].strip())
    text = _FRACTION.sub(lambda parts: fraction(parts[1], parts[2]), text)
    return "" if "\\" in text else text


def _character(element: Element, setting: str, default: str) -> str:
    found = element.find(f"*/{{*}}{setting}")
    return default if found is None else "".join(found.attrib.values())
