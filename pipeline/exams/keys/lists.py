"""Keys that are listed apart from their questions: at the end of a paper, or in a second file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.documents.lines import Line, unwrap
from pipeline.exams.keys import notation
from pipeline.exams.keys.grids import read_grid
from pipeline.exams.paper.answers import ANSWER_LABEL, EXPLANATION_LABEL
from pipeline.exams.paper.markers import SLOT
from pipeline.exams.paper.passages import has_cue
from pipeline.exams.paper.sections import split_heading

_HEADING = re.compile(
    r"(?:[^。？?，]{0,40}?(?:答案|解答)(?:[與与及和](?:[試试][題题])?(?:解析"
    r"|[詳详]解)|[卷表欄栏區区頁页]|解析)?"
    r"|(?i:answer(?:s|key)))[】\]）)：:=-]*|(?:[題题][號号]答案)+"
)
_PREFIX = re.compile(
    r"[【\[]?(?:[參参]考|[標标][準准]|正[確确])?(?:答案|解答|(?i:answers?))[】\]]?[：:]?\s*"
)
_VALUE = f"(?:{notation.VALUE}|[#＃／/]|略)"
_NUMBER = r"(?:第 ?|(?P<bracket>[(（]))?(?P<number>\d{1,5})(?: ?[題题])?"
_PAIR = re.compile(
    f"{_NUMBER}(?: ?[-–—－~～] ?\\d{{1,5}}[.、．:：]?\\s*"
    f"(?P<run>(?:(?:{notation.TRUTH}|{notation.LETTER}|[①-⑩]|\\d(?!\\d* ?[-–—－~～]))[ 、,，]*)+)"
    f"|(?:\\s*[.、．:：)）]\\s*|\\s*)(?P<value>{_VALUE})"
    r"|(?:\s*[.、．:：)）]\s*|\s+)(?P<digit>\d)(?![\d.]))[\s,，;；、。|]*"
)
_MARK = re.compile(f"{notation.TRUTH}|{notation.LETTER}|[①-⑩\\d]")
_BARE_RUN = re.compile(f"(?:(?:{notation.TRUTH}|{notation.LETTER}|[①-⑩])[\\s、,，]*)+")
_ENTRY = re.compile(
    f"{_NUMBER}\\s*[.、．:：)）]?\\s*(?P<label>{_PREFIX.pattern})?"
    f"(?P<value>(?:[(（]\\d[)）] ?{_VALUE}[\\s；;，,]*){{2,}}|{_VALUE})"
    f"(?:[。.．]?\\s*(?P<explained>{EXPLANATION_LABEL})|[。.．，,：:\\s]+|$)"
)
_QUESTION = re.compile(f"(?P<slot>{SLOT})?\\s*(?:\\d+\\s*[.、．]|[⒈-⒛])")
_OPTIONS = re.compile(
    r"(?:[(（][AＡ][)）]|[AＡ][.、．]|①).*(?:[(（][BＢ][)）]|[BＢ][.、．]|②)", re.DOTALL
)
_CORRECTION = re.compile(
    f"第\\s*(\\d{{1,5}})\\s*[題题][^第]{{0,10}}?(?:({notation.VOID})"
    f"|({notation.CHOICES})\\s*者?[均皆都]?[給给]分)"
)
_NEAR = 8


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    key: str
    place: str
    section: str = ""
    explanation: str = ""


def split_keys(lines: Sequence[Line], *, only_keys: bool = False) -> tuple[list[Line], list[Entry]]:
    """The lines that hold questions, and the entries of every key list among them."""
    kept: list[Line] = []
    entries: list[Entry] = []
    remarks: list[Line] = []
    inside, section, index = only_keys, "", 0
    while index < len(lines):
        line = lines[index]
        index += 1
        title, text = split_heading(line.text) if inside else ("", line.text)
        following = lines[index : index + _NEAR]
        if grid := read_grid(line, following):
            found = [Entry(number, key, line.place) for number, key in grid[0]]
            index += grid[1]
        else:
            previous = entries[-1].number if entries and entries[-1].section == section else 0
            found = _entries(replace(line, text=text), following, inside, previous)
        if not (found or grid or inside):
            inside = _opens_keys(line, following)
            if not inside:
                kept.append(line)
            continue
        section = title or section
        if found or grid:
            if not inside and (last := _last_title(kept)):
                section = last
            entries[-1:] = [_explained(entry, remarks) for entry in entries[-1:]]
            entries += (replace(entry, section=section) for entry in found)
            inside, remarks = inside or bool(found), []
        elif not only_keys and _resumes_questions(line, following):
            headings = [n for n, each in enumerate(remarks) if split_heading(each.text)[0]]
            resumed = headings[-1] if headings else len(remarks)
            kept += [Line(""), *remarks[resumed:], line]
            entries[-1:] = [_explained(entry, remarks[:resumed]) for entry in entries[-1:]]
            inside, section, remarks = False, "", []
        else:
            remarks.append(line)
    entries[-1:] = [_explained(entry, remarks) for entry in entries[-1:]]
    return kept, _corrected(entries, lines)


def _entries(line: Line, following: Sequence[Line], inside: bool, previous: int) -> list[Entry]:
    text = line.text.strip()
    if prefix := _PREFIX.match(text):
        text = text[prefix.end() :]
    pairs = _pairs(text, trusted=inside)
    if len(pairs) > 1 or (pairs and inside):
        return [Entry(number, key, line.place) for number, key in pairs]
    if entry := _ENTRY.match(text):
        after = next((_pairs(each.text, trusted=False) for each in following if each.text), [])
        listed = pairs and after and after[0][0] == pairs[0][0] + 1
        asks = re.search("[？?]", text) or _OPTIONS.search(text, entry.end())
        labelled = entry["label"] or entry["explained"]
        if listed or (not entry["bracket"] and (labelled or (inside and not asks))):
            remark = text[entry.end() :] or " " * bool(labelled)
            return [Entry(int(entry["number"]), entry["value"].strip(), line.place, "", remark)]
    if inside and _BARE_RUN.fullmatch(text):
        marks = _MARK.findall(text)
        return [Entry(previous + n, mark, line.place) for n, mark in enumerate(marks, 1)]
    return []


def _pairs(text: str, *, trusted: bool) -> list[tuple[int, str]]:
    """The numbers and keys of a line that holds nothing else."""
    pairs: list[tuple[int, str]] = []
    text, position = text.strip(), 0
    while position < len(text):
        pair = _PAIR.match(text, position)
        # Outside a key list, `(1)A (2)B` are options and `1.5 2.5` are measurements.
        if not pair or (not trusted and (pair["bracket"] or pair["digit"])):
            return []
        marks = _MARK.findall(pair["run"]) if pair["run"] else [pair["value"] or pair["digit"]]
        if not trusted and pair["run"] and (len(marks) < 3 or pair["run"][0].isdecimal()):
            return []
        pairs += enumerate(marks, int(pair["number"]))
        position = pair.end()
    return pairs


def _opens_keys(line: Line, following: Sequence[Line]) -> bool:
    if len(line.text) > 80 or not _HEADING.fullmatch("".join(line.text.split())):
        return False
    for offset, later in enumerate(following):
        text = split_heading(later.text)[1].strip()
        first = _ENTRY.match(text)
        if _pairs(text, trusted=True) or (first and first["number"] == "1"):
            return not text.startswith(("(", "（")) or not ANSWER_LABEL.match(line.text)
        if read_grid(later, following[offset + 1 :]) or (
            len(text) > 4 and _BARE_RUN.fullmatch(text) and text != "".join(sorted(set(text)))
        ):
            return True
        if _QUESTION.match(text):
            return False
    return False


def _resumes_questions(line: Line, following: Sequence[Line]) -> bool:
    if has_cue(line.text):
        return True
    start = _QUESTION.match(line.text)
    if not start or ANSWER_LABEL.search(line.text, start.end(), start.end() + 8):
        return False
    body = [line.text]
    for later in following:
        if _QUESTION.match(later.text) or ANSWER_LABEL.match(later.text):
            break
        body.append(later.text)
    slotted = start["slot"] or re.match(f"\\s*(?![(（]1[)）]){SLOT}", line.text[start.end() :])
    options = _OPTIONS.search("\n".join(body)[:2000])
    return bool(slotted or (options and (options[0][0] != "①" or "？" in line.text)))


def _last_title(kept: list[Line]) -> str:
    """Take back a heading that turns out to stand over keys and not over questions."""
    for back, line in enumerate(reversed(kept[-3:]), 1):
        if line.text:
            title, rest = split_heading(line.text)
            if title and not rest:
                del kept[-back:]
                return title
            break
    return ""


def _explained(entry: Entry, remarks: Sequence[Line]) -> Entry:
    texts = [line.text for line in remarks if line.text and not split_heading(line.text)[0]]
    if not (entry.explanation or (texts and ANSWER_LABEL.match(texts[0]))):
        return entry
    whole = "\n".join((entry.explanation, *texts))
    return replace(entry, explanation=unwrap(ANSWER_LABEL.sub("", whole)))


def _corrected(entries: list[Entry], lines: Sequence[Line]) -> list[Entry]:
    """Apply notes such as 第5題答B或C者均給分 and 第7題一律給分."""
    if not entries:
        return entries
    notes = _CORRECTION.finditer("".join(line.text for line in lines))
    changes = {int(note[1]): note[2] or f"{note[3]}均給分" for note in notes}
    return [replace(entry, key=changes.get(entry.number, entry.key)) for entry in entries]
