"""What can be computed from the evidence: numbers, dates, comparisons and orders."""

from pipeline.evidence.computed.reckoner import queries, reckon
from pipeline.evidence.computed.reckoning import Operation, Reckoning

__all__ = ["Operation", "Reckoning", "queries", "reckon"]
