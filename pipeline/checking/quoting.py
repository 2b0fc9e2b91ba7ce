"""Keys, answers and the sentences against them, as a remark quotes them."""

from __future__ import annotations

from dataclasses import replace

from pipeline.checking import marking
from pipeline.checking.grounds import deciding
from pipeline.checking.records import Quote, Sentence
from pipeline.planning.plan import Form, Plan
from pipeline.records import LETTERS, Answer, Judgment, Question, Source, Verdict
from pipeline.words import Words, joined

_KEY_SAYS = Words("The key", "解答")
_SAYS = {
    Source.EXAM: Words("The exam's passage", "題組文章"),
    Source.WIKIPEDIA: Words("Wikipedia", "維基百科"),
}
BOOK = Words("The book", "課本")


def quoted(sentence: Sentence, label: Words | None = None) -> Quote:
    return Quote(label or _speaker(sentence), marking.plain(sentence.text), sentence.passage)


def both_sides(plan: Plan, key: str, answer: Answer) -> tuple[Quote, ...]:
    """What the key says, and the sentence against it, with the words that conflict marked."""
    question, given = plan.question, answer.answer or ""
    sentence = _against(question, key, answer)
    if sentence is None:
        return ()
    if plan.form is Form.STATEMENT:
        claim, stated = marking.conflict(question.stem, sentence.text)
        if given == "T":  # The statement agrees with the book, and only the key does not.
            claim, stated = marking.plain(question.stem), marking.plain(sentence.text)
        claim = (*claim, (" ", False), ("○" if key == "T" else "×", given == "T"))
    else:
        keyed = text_of(question, key) if question.options else key
        claim = ((f"{question.stem} ", False), (keyed, True))
        stated = marking.mentions(sentence.text, _denied(plan, key, given), question.stem)
        if not any(marked for _, marked in stated):
            stated = marking.conflict(question.stem + keyed, sentence.text)[1]
    return Quote(_KEY_SAYS, claim), replace(quoted(sentence), pieces=stated)


def _denied(plan: Plan, key: str, given: str) -> list[str]:
    """What holds by the answer, and not by the key."""
    if plan.form is Form.BLANK:
        return [given]
    return [plan.candidates[at] for at in plan.holding(given) if at not in plan.holding(key)]


def _against(question: Question, key: str, answer: Answer) -> Sentence | None:
    """The sentence about a keyed option that the answer left out, or else the deciding one."""
    unchosen = "".join(letter for letter in key if letter not in (answer.answer or ""))
    unkeyed = "".join(letter for letter in answer.answer or "" if letter not in key)
    against = Verdict.SUPPORTED if answer.negated else Verdict.CONTRADICTED
    judged = [one for one in judgments_of(question, unchosen, answer) if one.verdict is against]
    sentences = map(sentence_of, [*judged, *judgments_of(question, unkeyed, answer)])
    return next(filter(None, sentences), None) or deciding(answer)


def judgments_of(question: Question, letters: str, answer: Answer) -> list[Judgment]:
    if not question.options:
        return list(answer.judgments)
    return [one for a, one in zip(LETTERS, answer.judgments, strict=False) if a in letters]


def sentence_of(judgment: Judgment) -> Sentence | None:
    return Sentence(judgment.support, judgment.passage) if judgment.passage else None


def _speaker(sentence: Sentence) -> Words:
    return _SAYS.get(sentence.passage.source, BOOK)


def text_of(question: Question, letters: str) -> str:
    return "、".join(question.options[LETTERS.index(letter)] for letter in letters)


def said(question: Question, answer: str) -> Words:
    if question.options:
        named = (f"{question.bracketed(letter)} {text_of(question, letter)}" for letter in answer)
        return joined((Words(f'"{one}"', f"「{one}」") for one in named), ", ", "")
    truth = {"T": Words("true", "「對」"), "F": Words("false", "「錯」")}
    return truth.get(answer) or Words(f'"{answer}"', f"「{answer}」")
