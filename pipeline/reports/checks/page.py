"""A check as HTML: the view that the page shows, and the same view as a file of its own."""

from __future__ import annotations

from dataclasses import replace

from pipeline.checking.doubt import LIKELY
from pipeline.checking.records import Audit, Checked
from pipeline.reports.answers.page import Card, card_of, render_cards
from pipeline.reports.checks.terminal import coverage_totals, totals
from pipeline.reports.checks.words import FINDINGS, place_of
from pipeline.reports.presentation import PLAIN, Presentation


def check_view(audit: Audit, presentation: Presentation = PLAIN) -> str:
    """A fragment, to be styled by answers.css and check.css. It needs no script."""
    return _render("check-view.html", audit, presentation)


def check_document(audit: Audit, presentation: Presentation = PLAIN) -> str:
    return _render("check.html", audit, presentation)


def _render(name: str, audit: Audit, presentation: Presentation) -> str:
    checked = audit.by_doubt
    return render_cards(
        name,
        list(map(_card, checked)),
        presentation,
        checked=checked,
        coverage=audit.coverage,
        totals=totals(audit),
        coverage_totals=coverage_totals(audit),
        findings=FINDINGS,
        place_of=place_of,
    )


def _card(checked: Checked) -> Card:
    filters = (*["doubtful"] * (checked.doubt >= LIKELY), *checked.findings)
    return replace(card_of(checked.item, checked.answer, {}), filters=filters)
