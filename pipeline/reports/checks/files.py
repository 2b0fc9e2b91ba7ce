"""Write a check in the format that the file's name asks for."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from pipeline.checking.records import Audit
from pipeline.files import json_lines, write_pieces, write_text
from pipeline.reports.answers.files import check_output
from pipeline.reports.checks.banks import Bank, bank_sheets
from pipeline.reports.checks.record import check_to_json
from pipeline.reports.checks.tables import coverage_sheets
from pipeline.reports.presentation import PLAIN, Presentation
from pipeline.reports.sheets import write_csv, write_xlsx


def write_audit(
    path: Path,
    audit: Audit,
    presentation: Presentation = PLAIN,
    banks: Sequence[Bank] = (),
) -> None:
    """The tables of `banks` come back with our columns added."""
    check_output(path)
    language = presentation.table_language
    match path.suffix.lower():
        case ".csv":
            write_csv(path, bank_sheets(audit, presentation, banks, others=False))
        case ".xlsx":
            sheets = [*bank_sheets(audit, presentation, banks), *coverage_sheets(audit, language)]
            write_xlsx(path, sheets, presentation.name)
        case ".html":
            from pipeline.reports.checks.page import check_document

            write_text(path, check_document(audit, presentation))
        case _:
            records = (check_to_json(one, language) for one in audit.by_doubt)
            write_pieces(path, json_lines(records))
