"""What the evidence says of a question's key."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pipeline.checking import marking
from pipeline.checking.doubt import disputes, odds, posterior
from pipeline.checking.grounds import deciding, rests_on_the_book
from pipeline.checking.quoting import (
    BOOK,
    both_sides,
    judgments_of,
    quoted,
    said,
    sentence_of,
    text_of,
)
from pipeline.checking.records import Finding, Remark
from pipeline.checking.spelling import essence
from pipeline.planning.plan import Form, Plan
from pipeline.records import LETTERS, Answer, Basis, Flag, Item, Question, Verdict
from pipeline.selection.decision import UNSURE_BELOW
from pipeline.words import Words, joined

# The share of distractors that are right too, before the book is read.
_RIGHT_DISTRACTORS = 0.01
# Banks test common sense on purpose, so most questions that the book is silent on are kept.
_UNSTATED = 0.01


def review(item: Item, answer: Answer) -> Answer:
    """Flag a key that the evidence disputes. The key is seen only once the answer is made."""
    if disputes(item, answer):
        return replace(answer, flags=(*answer.flags, Flag.DISAGREES_WITH_KEY))
    return answer


def reviewed(items: Iterable[Item], answers: Iterable[Answer]) -> Iterator[tuple[Item, Answer]]:
    return ((item, review(item, answer)) for item, answer in zip(items, answers, strict=True))


def about_the_key(item: Item, plan: Plan, answer: Answer) -> Iterator[Remark]:
    """The chance that the key is wrong is counted for every question, and so in no remark."""
    if answer.answer is None:
        unanswered = Words("It was not answered.", "本題未作答。")
        yield Remark(None, joined([unanswered, answer.reason], " ", ""))
    if item.key is None:
        yield _without_key(item.question, answer)
    elif not item.key.accepted:
        yield Remark(
            None, Words("It is voided, and has no key to check.", "本題送分，沒有解答可查。")
        )
    elif disputes(item, answer):
        yield _contradicted(plan, item.key.accepted[0], answer)
    elif not rests_on_the_book(answer):
        if answer.answer is not None or Flag.NOT_COVERED in answer.flags:
            yield _not_stated(item, answer)
    elif several := list(_second_options(item.key.accepted, plan, answer)):
        yield from several
    elif answer.answer is not None and not item.grade(answer.answer):
        yield _unconfirmed(plan, item.key.accepted[0], answer)


def _without_key(question: Question, answer: Answer) -> Remark:
    if answer.answer is None:
        return Remark(None, Words("It has no key.", "本題沒有解答。"))
    given = said(question, answer.answer)
    words = Words(
        f"It has no key; the answer found is {given}.",
        f"本題沒有解答；程式的作答是{given.chinese}。",
    )
    return Remark(None, words, doubt=0.0 if rests_on_the_book(answer) else _UNSTATED)


def _contradicted(plan: Plan, key: str, answer: Answer) -> Remark:
    question = plan.question
    quotes = both_sides(plan, key, answer)
    who = quotes[-1].label if quotes else BOOK
    keyed, given = said(question, key), said(question, answer.answer or "")
    against = Words(
        f"{who} contradicts the key, {keyed}.", f"解答是{keyed.chinese}，與{who.chinese}矛盾。"
    )
    # It can be sure that the key is wrong, and yet unsure of what is right.
    instead = Words(f"It points to {given}.", f"答案應該是{given.chinese}。")
    words = joined(
        [against, instead if answer.confidence >= UNSURE_BELOW else _guess(given)], " ", ""
    )
    return Remark(Finding.KEY_CONTRADICTED, words, quotes)


def _guess(given: Words) -> Words:
    return Words(f"The best guess is {given}.", f"程式猜測的答案是{given.chinese}。")


def _not_stated(item: Item, answer: Answer) -> Remark:
    parts = [
        Words("Nothing was found in the book that states the key.", "課本中找不到解答的依據。")
    ]
    if answer.answer is not None and not item.grade(answer.answer):
        parts.append(_guess(said(item.question, answer.answer)))
    elsewhere = deciding(answer) if answer.basis is Basis.WIKIPEDIA else None
    quotes = (quoted(elsewhere),) if elsewhere else ()
    return Remark(Finding.KEY_NOT_STATED, joined(parts, " ", ""), quotes, _UNSTATED)


def _unconfirmed(plan: Plan, key: str, answer: Answer) -> Remark:
    """The evidence favours another answer, but not by enough to dispute the key."""
    question = plan.question
    keyed, given = said(question, key), said(question, answer.answer or "")
    quotes = both_sides(plan, key, answer)
    verdicts = [one.verdict for one in judgments_of(question, key, answer)]
    if Verdict.NOT_STATED in verdicts and not answer.negated:
        words = Words(
            f"The book does not seem to state the key, {keyed}; it leans to {given}.",
            f"課本似乎沒有提到解答{keyed.chinese}，較接近{given.chinese}。",
        )
        return Remark(Finding.KEY_NOT_STATED, words, quotes)
    words = Words(
        f"The evidence leans to {given} and not to the key, {keyed}, but is not conclusive.",
        f"依據較接近{given.chinese}而不是解答{keyed.chinese}，但無法確定。",
    )
    return Remark(None, words, quotes)


def _second_options(accepted: tuple[str, ...], plan: Plan, answer: Answer) -> Iterator[Remark]:
    if plan.form is not Form.CHOICE or not answer.judgments:
        return
    question = plan.question
    # Asked which is wrong, an option is right if the book contradicts it.
    wanted = Verdict.CONTRADICTED if answer.negated else Verdict.SUPPORTED
    right = {
        LETTERS[at]: (one.contradicted if answer.negated else one.supported, sentence)
        for at in plan.ordinary
        if (one := answer.judgments[at]).verdict is wanted and (sentence := sentence_of(one))
    }
    key = next((letter for letter in accepted if letter in right), None)
    if key is None:
        return
    for letter, (chance, sentence) in right.items():
        option = text_of(question, letter)
        if letter in accepted or essence(option) == essence(text_of(question, key)):
            continue
        second = said(question, letter)
        words = Words(
            f"By the book, {second} answers the question as well as the key.",
            f"依課本，{second.chinese}也可以是答案。",
        )
        # The chances were calibrated where one option in all is right.
        ratio = odds(min(chance, right[key][0])) * (len(plan.ordinary) - 1)
        quote = replace(quoted(sentence), pieces=marking.mentions(sentence.text, [option]))
        yield Remark(Finding.SEVERAL_RIGHT, words, (quote,), posterior(_RIGHT_DISTRACTORS, ratio))
