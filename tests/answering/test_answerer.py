from contextlib import contextmanager
from dataclasses import replace

import pytest

from pipeline.answering.answerer import Answerer, Settings
from pipeline.answering.journal import JournalledReader, journal_beside
from pipeline.errors import InputError
from pipeline.evidence.sources import GoldEvidence, NoEvidence
from pipeline.models.loading import around
from pipeline.readers.lexical import LexicalReader
from pipeline.records import Flag, Item, Key, Question, QuestionType, Rule
from tests.builders import RARITY, RIVERS, prompt_of
from tests.selection.weights import HAND_SET


@contextmanager
def journalled(reader, output):
    with journal_beside(output) as journal:
        yield JournalledReader(reader, journal)


QUESTION = Question("1", "最長的河是哪一條？", RIVERS)
ITEM = Item(QUESTION, Key(("B",)), evidence=("臺灣多山。最長的河是濁水溪。河水很急。",))


class CountingReader(LexicalReader):
    workers, batch_size, scored = 3, 2, 0

    def room(self, stem, candidates):
        return 100 - len(stem)

    def score(self, prompts):
        self.scored += len(prompts)
        return super().score(prompts)


def answerer(source=None, **settings):
    model = replace(around(CountingReader(RARITY)), calibration=HAND_SET)
    return Answerer(model, source or GoldEvidence([ITEM]), Settings(**settings))


def test_the_supporting_sentence_is_marked():
    [answer] = answerer().answer([QUESTION])
    assert (answer.answer, answer.flags) == ("B", ())
    assert answer.evidence[0].support == "最長的河是濁水溪。"


def test_every_question_is_answered_in_order_and_a_too_long_one_is_flagged():
    questions = [replace(QUESTION, id=str(number)) for number in range(60)]
    questions[7] = replace(questions[7], stem="長" * 101)
    answers = list(answerer().answer(questions))
    assert [answer.id for answer in answers] == [question.id for question in questions]
    assert [answer.id for answer in answers if answer.answer is None] == ["7"]
    assert Flag.TOO_LONG in answers[7].flags


def test_below_the_least_confidence_it_abstains_with_a_reason():
    unknown = Question("1", "小提琴有幾根弦？", ("兩根", "四根", "五根"))
    [answer] = answerer(NoEvidence(), min_confidence=0.8).answer([unknown])
    assert (answer.answer, answer.rule) == (None, Rule.ABSTAINED)
    assert set(answer.flags) == {Flag.NO_EVIDENCE, Flag.NOT_COVERED, Flag.LOW_CONFIDENCE}
    assert "below 0.8" in answer.reason


def test_a_blank_is_filled_from_the_evidence_or_not_at_all():
    blank = Question("1", "島上最長的河是（　　）。", type=QuestionType.FILL_IN)
    [filled], [empty] = answerer().answer([blank]), answerer(NoEvidence()).answer([blank])
    assert (filled.answer, filled.rule) == ("濁水溪", Rule.FILL_IN)
    assert filled.judgments[0].support == filled.evidence[0].support == "最長的河是濁水溪。"
    assert Item(blank, Key(("浊水溪",))).grade(filled.answer)
    assert (empty.answer, empty.flags) == (None, (Flag.NOT_COVERED,))


def test_a_journal_keeps_only_results_that_still_hold(tmp_path):
    output, reader = tmp_path / "out.jsonl", CountingReader(RARITY)
    (tmp_path / ".out.jsonl.journal").write_text('\n["as release 0.1 kept it", {"choice": [1]}]')
    with pytest.raises(KeyboardInterrupt), journalled(reader, output) as first:
        expected = first.score([prompt_of()])
        raise KeyboardInterrupt

    def repeats(prompt):
        reader.scored = 0
        with pytest.raises(KeyboardInterrupt), journalled(reader, output) as later:
            results.append(later.score([prompt]))
            raise KeyboardInterrupt
        return reader.scored

    results = []
    assert (repeats(prompt_of()), results) == (0, [expected])
    assert repeats(prompt_of(evidence="別的課文。")) == repeats(prompt_of(negated=True)) == 1
    assert repeats(prompt_of(negated=True)) == 0
    reader.fingerprint = "retrained"
    assert repeats(prompt_of()) == 1
    with journalled(reader, output):
        pass
    assert list(tmp_path.iterdir()) == []


def test_two_runs_cannot_write_one_file(tmp_path):
    output, reader = tmp_path / "out.jsonl", CountingReader(RARITY)
    with journalled(reader, output) as first:
        with pytest.raises(InputError, match="Another run"), journalled(reader, output):
            pass
        first.score([prompt_of()])
        first.score([prompt_of()])
    assert reader.scored == 1
