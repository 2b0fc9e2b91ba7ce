"""True/false statements: their affirmative form, and statements made from questions."""

from __future__ import annotations

import re

from pipeline.planning.negation import is_negated
from pipeline.text import fold


def affirm(statement: str) -> tuple[str, bool]:
    text, count = re.subn("并?不(?=是|在|属于|会|可以|需要)|没(?=有)", "", fold(statement))
    return text, count % 2 == 1


def declarative(stem: str, option: str) -> str | None:
    text, count = re.subn(
        "(?:下列)?(?:何者|哪一[項项個个]|什[麼么]|[誰谁]|哪[裡里])", lambda _: option, stem
    )
    if count != 1 or is_negated(stem) or re.search("[為为]什[麼么]", stem):
        return None
    return re.sub("[請请][問问]|[？?]", "", text) + "。"
