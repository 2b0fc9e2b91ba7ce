"""What the evidence says of a question's key."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pipeline.checking import marking
from pipeline.checking.doubt import disputes, odds, posterior
from pipeline.checking.grounds import deciding, rests_on_the_book
from pipeline.checking.records import Finding, Quote, Remark, Sentence
from pipeline.checking.spelling import essence
from pipeline.planning.plan import Form, Plan
from pipeline.records import LETTERS, Answer, Basis, Flag, Item, Judgment, Question, Source, Verdict
from pipeline.words import Words, joined

# The share of distractors that are right too, before the book is read.
_RIGHT_DISTRACTORS = 0.01
# Banks test common sense on purpose, so most questions that the book is silent on are kept.
_UNSTATED = 0.05
_KEY_SAYS = Words("The key", "解答")
_SAYS = {
    Source.EXAM: Words("The exam's passage", "題組文章"),
    Source.WIKIPEDIA: Words("Wikipedia", "維基百科"),
}
_BOOK_SAYS = Words("The book", "課本")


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
        yield _contradicted(item.question, item.key.accepted[0], answer)
    elif not rests_on_the_book(answer):
        if answer.answer is not None or Flag.NOT_COVERED in answer.flags:
            yield _not_stated(item, answer)
    elif several := list(_second_options(item.key.accepted, plan, answer)):
        yield from several
    elif answer.answer is not None and not item.grade(answer.answer):
        yield _unconfirmed(item.question, item.key.accepted[0], answer)


def quoted(sentence: Sentence, label: Words | None = None) -> Quote:
    return Quote(label or _speaker(sentence), marking.plain(sentence.text), sentence.passage)


def _without_key(question: Question, answer: Answer) -> Remark:
    if answer.answer is None:
        return Remark(None, Words("It has no key.", "本題沒有解答。"))
    given = _said(question, answer.answer)
    words = Words(
        f"It has no key; the answer found is {given}.",
        f"本題沒有解答；程式的作答是{given.chinese}。",
    )
    return Remark(None, words, doubt=0.0 if rests_on_the_book(answer) else _UNSTATED)


def _contradicted(question: Question, key: str, answer: Answer) -> Remark:
    sentence = _against(question, key, answer)
    who = _speaker(sentence) if sentence else _BOOK_SAYS
    keyed, given = _said(question, key), _said(question, answer.answer or "")
    words = Words(
        f"{who} contradicts the key, {keyed}, and points to {given}.",
        f"解答是{keyed.chinese}，但與{who.chinese}矛盾；依{who.chinese}應為{given.chinese}。",
    )
    return Remark(Finding.KEY_CONTRADICTED, words, _both_sides(question, key, answer))


def _not_stated(item: Item, answer: Answer) -> Remark:
    said = [Words("Nothing was found in the book that states the key.", "課本中找不到解答的依據。")]
    if answer.answer is not None and not item.grade(answer.answer):
        given = _said(item.question, answer.answer)
        said.append(Words(f"The best guess is {given}.", f"程式猜測的答案是{given.chinese}。"))
    elsewhere = deciding(answer) if answer.basis is Basis.WIKIPEDIA else None
    quotes = (quoted(elsewhere),) if elsewhere else ()
    return Remark(Finding.KEY_NOT_STATED, joined(said, " ", ""), quotes, _UNSTATED)


def _unconfirmed(question: Question, key: str, answer: Answer) -> Remark:
    """The evidence favours another answer, but not by enough to dispute the key."""
    keyed, given = _said(question, key), _said(question, answer.answer or "")
    quotes = _both_sides(question, key, answer)
    verdicts = [one.verdict for one in _judgments(question, key, answer)]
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
        if (one := answer.judgments[at]).verdict is wanted and (sentence := _sentence_of(one))
    }
    key = next((letter for letter in accepted if letter in right), None)
    if key is None:
        return
    for letter, (chance, sentence) in right.items():
        option = _text(question, letter)
        if letter in accepted or essence(option) == essence(_text(question, key)):
            continue
        second = _said(question, letter)
        words = Words(
            f"By the book, {second} answers the question as well as the key.",
            f"依課本，{second.chinese}也可以是答案。",
        )
        # The chances were calibrated where one option in all is right.
        ratio = odds(min(chance, right[key][0])) * (len(plan.ordinary) - 1)
        quote = replace(quoted(sentence), pieces=marking.mentions(sentence.text, option))
        yield Remark(Finding.SEVERAL_RIGHT, words, (quote,), posterior(_RIGHT_DISTRACTORS, ratio))


def _both_sides(question: Question, key: str, answer: Answer) -> tuple[Quote, ...]:
    """What the key says, and the sentence against it, with the words that conflict marked."""
    sentence, given = _against(question, key, answer), answer.answer or ""
    if sentence is None:
        return ()
    if key in ("T", "F") and not question.options:
        claim, stated = marking.conflict(question.stem, sentence.text)
        if given == "T":  # The statement agrees with the book, and only the key does not.
            claim, stated = marking.plain(question.stem), marking.plain(sentence.text)
        claim = (*claim, (" ", False), ("○" if key == "T" else "×", given == "T"))
    else:
        keyed, found = _apart(question, key, given), _apart(question, given, key)
        claim = ((f"{question.stem} ", False), (keyed or _text(question, key), bool(keyed)))
        stated = marking.mentions(sentence.text, keyed if answer.negated else found, question.stem)
        if not any(marked for _, marked in stated):
            stated = marking.conflict(question.stem + keyed, sentence.text)[1]
    return Quote(_KEY_SAYS, claim), replace(quoted(sentence), pieces=stated)


def _against(question: Question, key: str, answer: Answer) -> Sentence | None:
    """The sentence about a keyed option that the answer left out, or else the deciding one."""
    unchosen = "".join(letter for letter in key if letter not in (answer.answer or ""))
    unkeyed = "".join(letter for letter in answer.answer or "" if letter not in key)
    against = Verdict.SUPPORTED if answer.negated else Verdict.CONTRADICTED
    judged = [one for one in _judgments(question, unchosen, answer) if one.verdict is against]
    sentences = map(_sentence_of, [*judged, *_judgments(question, unkeyed, answer)])
    return next(filter(None, sentences), None) or deciding(answer)


def _judgments(question: Question, letters: str, answer: Answer) -> list[Judgment]:
    if not question.options:
        return list(answer.judgments)
    return [one for a, one in zip(LETTERS, answer.judgments, strict=False) if a in letters]


def _sentence_of(judgment: Judgment) -> Sentence | None:
    return Sentence(judgment.support, judgment.passage) if judgment.passage else None


def _speaker(sentence: Sentence) -> Words:
    return _SAYS.get(sentence.passage.source, _BOOK_SAYS)


def _apart(question: Question, answer: str, other: str) -> str:
    """The text of what one answer chooses and the other does not."""
    if not question.options:
        return answer
    return _text(question, "".join(letter for letter in answer if letter not in other))


def _text(question: Question, letters: str) -> str:
    return "、".join(question.options[LETTERS.index(letter)] for letter in letters)


def _said(question: Question, answer: str) -> Words:
    if question.options:
        named = (f"{question.bracketed(letter)} {_text(question, letter)}" for letter in answer)
        return joined((Words(f'"{one}"', f"「{one}」") for one in named), ", ", "")
    truth = {"T": Words("true", "「對」"), "F": Words("false", "「錯」")}
    return truth.get(answer) or Words(f'"{answer}"', f"「{answer}」")
