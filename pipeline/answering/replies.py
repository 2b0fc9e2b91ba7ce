"""What a language model's reply rests on. Its word is never taken for what the evidence says."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from pipeline.evidence.computed.reckoning import Ground
from pipeline.planning.plan import Form
from pipeline.records import Citation, Judgment, Verdict
from pipeline.selection.blend import SPEAKS, select_blended
from pipeline.selection.calibration import Calibration
from pipeline.selection.decision import Decision
from pipeline.selection.judgments import Grounds, grounds_of
from pipeline.selection.signs import Signs
from pipeline.text.folding import bare, sentences

# Fewer characters than this, such as a name, could come from any of several sentences.
_SHORTEST_PART = 6


def grounds_of_reply(
    calibration: Calibration, signs: Signs, speaking: float, made: Decision, quote: str
) -> Grounds:
    """The sentence that it quotes; failing that, word overlap's, if that gives the same answer."""
    plan, quoted = signs.plan, find_quote(signs.prompt.evidence, quote)
    if not quoted and bare(select_blended(calibration, signs).answer) == bare(made.answer):
        return grounds_of(calibration, signs, speaking, made)
    if plan.form is Form.BLANK:  # Its words need not be among the spans that were judged.
        supported = Judgment(Verdict.SUPPORTED, made.confidence)
        judgments = [supported if quoted else Judgment(Verdict.NOT_STATED)]
    else:
        speaking = max(speaking, SPEAKS) if quoted else 0.0
        judgments = list(grounds_of(calibration, signs, speaking, made).judgments)
    if quoted and plan.form is not Form.EACH_OPTION:  # where each option keeps its own sentence
        at = plan.letters.index(made.answer) if plan.question.options else 0
        if judgments[at].verdict is not Verdict.NOT_STATED:
            judgments[at] = replace(judgments[at], passage=quoted[0], support=quoted[1])
    return Grounds(tuple(judgments), quoted)


def find_quote(evidence: Sequence[Citation], quote: str) -> Ground | None:
    """The whole sentences that hold it, script and punctuation aside, as they are written."""
    if not (wanted := bare(quote)):
        return None
    for citation in evidence:
        written = sentences(citation.text)
        folded = list(map(bare, written))
        if wanted in folded:
            return citation.passage, written[folded.index(wanted)].strip()
        if len(wanted) >= _SHORTEST_PART and (start := "".join(folded).find(wanted)) >= 0:
            ends, stop = list(accumulate(map(len, folded))), start + len(wanted)
            first, last = sum(end <= start for end in ends), sum(end < stop for end in ends)
            return citation.passage, "".join(written[first : last + 1]).strip()
    return None
