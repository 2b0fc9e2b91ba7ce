"""Every message has a Chinese wording. The source is read, so rare messages are covered too."""

import ast
import re
from pathlib import Path

import pytest

import pipeline
from pipeline.text.folding import HAN
from pipeline.words import NOTHING, Words, joined

PACKAGE = Path(pipeline.__file__).parent
ENGLISH = re.compile("[a-z]{2}")
CHINESE = re.compile(f"[{HAN}]|\\.chinese")
FLAG = re.compile(r"(?<![\w-])--[a-z]{2}|`textbook-qa ")
ERRORS = {"InputError", "TextbookQAError", "NotFoundError", "BusyError", "HTTPException"}
MESSAGE_TAKERS = ERRORS | {"Problem", "Unread", "status", "warning", "info", "labelled", "verbatim"}


def literal(node):
    """What the source spells out of a string, or None for any other expression."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.JoinedStr(values=parts):
            return " ".join(part.value for part in parts if isinstance(part, ast.Constant))
    return None


def is_english(text):
    return bool(text and ENGLISH.search(re.sub("%[a-z]", "", text)))


def faults(source, may_name_flags=False):
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        texts = [literal(node) for node in (*call.args, *(each.value for each in call.keywords))]
        if name == "Words":
            english, chinese = texts[:2]
            worded = chinese is None or CHINESE.search(ast.unparse(call.args[1]))
            if is_english(english) and not worded:
                yield call.lineno, "its Chinese wording has no Chinese"
            if not may_name_flags and FLAG.search(f"{english} {chinese}"):
                yield call.lineno, "it names a flag or a command, which the page does not have"
        elif name in MESSAGE_TAKERS and any(map(is_english, texts)):
            yield call.lineno, "it is a plain string"


def test_every_message_has_a_chinese_wording():
    found = [
        f"{path.relative_to(PACKAGE)}:{line}: {fault}"
        for path in sorted(PACKAGE.rglob("*.py"))
        for line, fault in faults(path.read_text(encoding="utf-8"), path.parent.name == "cli")
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "source",
    [
        'raise InputError(f"No {thing} here.")',
        'raise InputError(what, remedy="Try again.")',
        '_log.warning("Left out %s", name)',
        'Words("Left out.", "Left out.")',
        'Words(f"line {n}", "")',
        'Words("Give it with --key.", "請用 --key 提供。")',
    ],
)
def test_a_message_without_one_is_found(source):
    assert len(list(faults(source))) == 1


def test_only_words_are_joined():
    said = joined([Words("one", "一"), NOTHING, Words("two", "二")])
    assert (said, said.chinese) == ("one, two", "一，二")
    with pytest.raises(AttributeError, match="chinese"):
        joined([said, "three"])


def test_all_that_the_page_says_is_in_both_languages():
    static = PACKAGE / "web" / "static"
    table = (static / "words.js").read_text(encoding="utf-8")
    entries = re.findall(r'^  "?([\w ]+)"?: (\[.*?\]),$', table, re.MULTILINE | re.DOTALL)
    words = {key: ast.literal_eval(wordings) for key, wordings in entries}
    for chinese, english in words.values():
        assert CHINESE.search(chinese) or chinese == english == "CSV"
        assert sorted(re.findall(r"\{\d\}", chinese)) == sorted(re.findall(r"\{\d\}", english))
    code = "".join(path.read_text(encoding="utf-8") for path in static.iterdir())
    said = (
        r'(?:data-say=|\b(?:say|button|tickBox|Failure|report|attempt)\(|\bsaid\("[^"]*", )"(\w+)"'
    )
    assert set(re.findall(said, code)) <= words.keys()
