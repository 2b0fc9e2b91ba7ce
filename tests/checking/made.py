"""Answers made by hand, so that the logic of a check is tested apart from any reader."""

from pipeline.checking.auditor import Auditor
from pipeline.planning.plan import Switches
from pipeline.records import (
    LETTERS,
    Answer,
    Basis,
    Citation,
    Item,
    Judgment,
    Key,
    Passage,
    Question,
    QuestionType,
    Rule,
    Source,
    Verdict,
)

SENTENCE = "島上最長的河是濁水溪。"
PARAGRAPH = Passage(Source.TEXTBOOK, "L2", f"河川短而急。{SENTENCE}", 1, "河川", "社會.pdf", 12)
RIVERS = ("淡水河", "濁水溪", "高屏溪", "曾文溪")


def choice(key="B", stem="最長的河是哪一條？", options=RIVERS, name="1", **fields):
    accepted = None if key is None else Key(tuple(filter(None, key.split("/"))))
    return Item(Question(name, stem, tuple(options), **fields), accepted)


def statement(text, key="T", name="1"):
    return choice(key, text, (), name, type=QuestionType.TRUE_FALSE)


def judged(verdict, chance=0.95, sentence=SENTENCE, passage=PARAGRAPH):
    if verdict is Verdict.NOT_STATED:
        return Judgment(verdict)
    chances = (chance, 0.0) if verdict is Verdict.SUPPORTED else (0.0, chance)
    return Judgment(verdict, *chances, sentence, passage)


def answered(given="B", confidence=0.995, letters=LETTERS[:4], passage=PARAGRAPH, **fields):
    """The other options share what is left, and the book contradicts them."""
    rest = (1 - confidence) / max(len(letters) - 1, 1)
    holds = [letter == given for letter in letters] if letters != "TF" else [given == "T"]
    verdicts = (Verdict.SUPPORTED if one else Verdict.CONTRADICTED for one in holds)
    made = {
        "scores": tuple(confidence if letter == given else rest for letter in letters),
        "rule": Rule.HIGHEST,
        "evidence": (Citation(passage, passage.text, 0.9, SENTENCE),),
        "basis": Basis.TEXTBOOK,
        "judgments": tuple(judged(verdict, passage=passage) for verdict in verdicts),
    }
    return Answer("1", given, confidence=confidence, **made | fields)


def audit(*pairs, book=None, **parts):
    auditor = Auditor(lambda _: (answer for _, answer in pairs), book or {}, Switches(), **parts)
    return auditor.audit([item for item, _ in pairs])


def check(item, answer, **parts):
    return audit((item, answer), **parts).checked[0]


def marks(pieces):
    return [text for text, marked in pieces if marked]
