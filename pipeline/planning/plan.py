"""Turn a question into the stem and candidates that a reader judges."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from pipeline.planning.catch_all import Role, role_of
from pipeline.planning.combinations import read_combination
from pipeline.planning.negation import is_negated
from pipeline.planning.statements import affirm
from pipeline.records import LETTERS, Question, QuestionType

STATEMENT_STEM = "對不對？"


class Form(Enum):
    """How judgments of the candidates become an answer."""

    CHOICE = auto()
    ORDER = auto()
    COMBINATION = auto()
    EACH_OPTION = auto()
    STATEMENT = auto()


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
    def topic(self) -> str:
        """The stem, unless it is only our own wording."""
        return "" if self.form is Form.STATEMENT else self.stem

    @property
    def letters(self) -> str:
        """What an answer may be made of."""
        return "TF" if self.form is Form.STATEMENT else LETTERS[: len(self.question.options)]

    def holding(self, answer: str) -> list[int]:
        """The ordinary candidates that hold if `answer` is right."""
        if self.form is Form.STATEMENT:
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

    combination = read_combination(question) if question.type is QuestionType.SINGLE else None
    stem = combination.stem if combination else question.stem
    negated = switches.negation and (
        is_negated(stem) if question.negated is None else question.negated
    )
    if combination and not combination.ordered:
        roles = (Role.ORDINARY,) * len(combination.items)
        return Plan(
            question, Form.COMBINATION, stem, combination.items, roles, negated, combination.choices
        )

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
    return Plan(question, form, stem, candidates, roles, negated)


def _roles(options: tuple[str, ...], switches: Switches) -> tuple[Role, ...]:
    enabled = {Role.ALL: switches.all_of_the_above, Role.NONE: switches.none_of_the_above}
    roles = tuple(role if enabled.get(role) else Role.ORDINARY for role in map(role_of, options))
    # "All" and "none" mean something only beside other options.
    return roles if Role.ORDINARY in roles else (Role.ORDINARY,) * len(options)
