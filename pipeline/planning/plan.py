"""Turn a question into the stem and candidates that a reader judges."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from pipeline.planning.affirming import affirmative, names_a_subject, without_formula
from pipeline.planning.catch_all import Role, role_of
from pipeline.planning.combinations import read_combination
from pipeline.planning.negation import is_negated
from pipeline.planning.statements import affirm
from pipeline.records import LETTERS, Question, QuestionType
from pipeline.text.folding import bare

STATEMENT_STEM = "對不對？"
_SENTENCE_LENGTH = 10
_SHORT_STEM = 36
_SHORTEST_PART, _MOST_PARTS = 7, 4


class Form(Enum):
    """How judgments of the candidates become an answer."""

    CHOICE = auto()
    ORDER = auto()
    COMBINATION = auto()
    EACH_OPTION = auto()
    STATEMENT = auto()
    BLANK = auto()


@dataclass(frozen=True, slots=True)
class Switches:
    """The preprocessor's rules; with one off, its wording is ordinary text."""

    negation: bool = True
    all_of_the_above: bool = True
    none_of_the_above: bool = True


@dataclass(frozen=True, slots=True)
class Plan:
    question: Question
    form: Form
    stem: str
    candidates: tuple[str, ...]
    """The options, a combination's items or a statement; then the joined option, if any."""
    roles: tuple[Role, ...]
    """One for each candidate but the joined option."""
    negated: bool
    choices: tuple[tuple[int, ...], ...] = ()
    """For a combination, the candidates that each option names."""
    topic: str = ""
    """The stem, unless it is a formula or our own wording and so names no subject."""
    clue: str = ""
    """GenMC's guess at the answer, which is searched for too."""

    @property
    def ordinary(self) -> list[int]:
        return [place for place, role in enumerate(self.roles) if role is Role.ORDINARY]

    @property
    def claims(self) -> list[str]:
        """The candidates with content of their own, which are the ones worth searching for."""
        return [self.candidates[place] for place in self.ordinary]

    @property
    def has_catch_all(self) -> bool:
        return len(self.candidates) > len(self.roles)

    @property
    def recast(self) -> list[int]:
        """The candidate for each option, once the joined option stands in for all and none."""
        joined = len(self.roles)
        return [at if role is Role.ORDINARY else joined for at, role in enumerate(self.roles)]

    @property
    def affirmed_stem(self) -> str:
        """The topic, asking for what is true even where the question asks for what is not."""
        # Read alone, a claim should be as much like a statement as it can.
        if self.apart and (lead := without_formula(self.topic)):
            return lead
        return affirmative(self.topic) if self.negated else self.topic

    @property
    def has_several_subjects(self) -> bool:
        """Whether the claims may each need a passage of their own."""
        claims = self.claims
        if len(claims) < 2 or self.form in (Form.ORDER, Form.BLANK):
            return False
        return not self.topic or sum(map(len, claims)) >= _SENTENCE_LENGTH * len(claims)

    @property
    def parts(self) -> list[str]:
        """A statement's clauses, if there are several that could each be a claim."""
        clauses = re.split("[,;。]", self.candidates[0]) if self.form is Form.STATEMENT else []
        whole = [clause for clause in clauses if len(clause) >= _SHORTEST_PART]
        return whole[:_MOST_PARTS] if len(whole) > 1 else []

    @property
    def apart(self) -> bool:
        """Whether each claim is read alone. A long stem would be read too many times over."""
        # These turn on each claim's own verdict, where other questions only need the best one.
        judged = self.form in (Form.EACH_OPTION, Form.COMBINATION) or Role.NONE in self.roles
        alone = judged or self.has_several_subjects or self.form is Form.STATEMENT
        return alone and len(self.topic) <= _SHORT_STEM

    @property
    def letters(self) -> str:
        """What an answer may be made of."""
        return "TF" if self.form is Form.STATEMENT else LETTERS[: len(self.question.options)]

    def holding(self, answer: str) -> list[int]:
        """The ordinary candidates that hold if `answer` is right."""
        if self.form is Form.BLANK:
            right = {at for at, text in enumerate(self.candidates) if bare(text) == bare(answer)}
        elif self.form is Form.STATEMENT:
            right = {0} if answer == "T" else set()
        elif self.form is Form.COMBINATION:
            right = set(self.choices[LETTERS.index(answer[0])])
        else:
            right = set(map(LETTERS.index, answer))
            if not self.negated and any(self.roles[place] is Role.ALL for place in right):
                right = set(self.ordinary)
        return [place for place in self.ordinary if (place in right) != self.negated]


def make_plan(question: Question, switches: Switches = Switches()) -> Plan:
    if question.type is QuestionType.TRUE_FALSE:
        # Judging the affirmative, then flipping, gives opposite statements opposite answers.
        claim, flipped = affirm(question.stem) if switches.negation else (question.stem, False)
        return Plan(question, Form.STATEMENT, STATEMENT_STEM, (claim,), (Role.ORDINARY,), flipped)

    if question.type is QuestionType.FILL_IN:
        # It is searched for as a statement. Its candidates are known only from the evidence.
        return Plan(question, Form.BLANK, question.stem, (question.stem,), (Role.ORDINARY,), False)

    combination = read_combination(question) if question.type is QuestionType.SINGLE else None
    stem = combination.stem if combination else question.stem
    negated = switches.negation and (
        is_negated(stem) if question.negated is None else question.negated
    )
    topic = stem if names_a_subject(stem) else ""
    if combination and not combination.ordered:
        items, choices = combination.items, combination.choices
        roles = (Role.ORDINARY,) * len(items)
        return Plan(question, Form.COMBINATION, stem, items, roles, negated, choices, topic)

    candidates, roles = question.options, _roles(question.options, switches)
    form = Form.EACH_OPTION if question.type is QuestionType.MULTIPLE else Form.CHOICE
    if combination:
        form = Form.ORDER
        candidates = tuple(
            "、".join(combination.items[item] for item in choice) or option
            for choice, option in zip(combination.choices, question.options, strict=True)
        )
    claims = [text for text, role in zip(candidates, roles, strict=True) if role is Role.ORDINARY]
    if len(claims) < len(candidates):
        candidates = (*candidates, "^".join(claims))
    return Plan(question, form, stem, candidates, roles, negated, topic=topic)


def with_fillings(plan: Plan, fillings: Sequence[str]) -> Plan:
    """A blank as a choice among spans of the evidence."""
    roles = (Role.ORDINARY,) * len(fillings)
    return replace(plan, candidates=tuple(fillings), roles=roles, topic=plan.stem)


def _roles(options: tuple[str, ...], switches: Switches) -> tuple[Role, ...]:
    enabled = {Role.ALL: switches.all_of_the_above, Role.NONE: switches.none_of_the_above}
    roles = tuple(role if enabled.get(role) else Role.ORDINARY for role in map(role_of, options))
    # "All" and "none" mean something only beside other options.
    return roles if Role.ORDINARY in roles else (Role.ORDINARY,) * len(options)
