"""The options that name a language model, bound what is asked of it and escalate to it."""

from __future__ import annotations

import argparse
from pathlib import Path

from pipeline.readers.llm.limits import DEFAULT_LIMITS
from pipeline.selection.decision import UNSURE_BELOW


def add_language_model_options(
    parser: argparse.ArgumentParser, *, calibration: bool = True, escalation: bool = True
) -> None:
    title = "a language model (nothing is sent without --llm-url)"
    add = parser.add_argument_group(title).add_argument
    add("--llm-url", metavar="URL", help="an OpenAI-compatible endpoint")
    add("--llm-model", metavar="NAME", help="the model's name there")
    for flag, default, unit, meaning in (
        ("--llm-timeout", DEFAULT_LIMITS.timeout, "SECONDS", "for one request"),
        ("--llm-max-tokens", DEFAULT_LIMITS.max_tokens, "N", "for one reply, thinking included"),
        ("--llm-requests", DEFAULT_LIMITS.requests, "N", "how many are sent at once"),
    ):
        add(flag, type=int, default=default, metavar=unit, help=f"{meaning} (default: {default})")
    if calibration:
        add("--llm-calibration", type=Path, metavar="FILE", help="made by `textbook-qa calibrate`")
    if escalation:
        add("--escalate", action="store_true", help="send it only the unsure questions")
        add(
            "--escalate-below",
            type=float,
            default=UNSURE_BELOW,
            metavar="P",
            help="the confidence that counts as unsure (default: %(default)s)",
        )
