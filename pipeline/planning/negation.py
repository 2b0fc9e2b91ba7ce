"""Whether a question asks for the option that does not hold."""

from __future__ import annotations

import re

from pipeline.planning.clauses import NEGATOR, mask_quotations, mask_words
from pipeline.text import fold

_WH = re.compile("哪|何|谁|什么")


def is_negated(stem: str) -> bool:
    text = mask_words(mask_quotations(fold(stem)))
    clauses = [clause for clause in re.split("[,。?!;:]", text) if clause.strip()] or [""]
    asking = next((clause for clause in reversed(clauses) if _WH.search(clause)), clauses[-1])
    if re.search("错误|有误|说错|除外", asking):
        return True
    return bool(NEGATOR.search(asking)) and not re.search("为什么|为何|如何|怎|几|才", asking)
