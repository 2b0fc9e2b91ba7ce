"""How much is asked of a language model's server."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    timeout: float = 120
    """Seconds for one request."""
    max_tokens: int = 2048
    """For one reply, its thinking included."""
    requests: int = 4
    """How many are under way at once."""


DEFAULT_LIMITS = Limits()
