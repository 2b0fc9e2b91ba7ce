"""What can be computed from the evidence: numbers, dates, comparisons and orders."""

from pipeline.evidence.computed.orders import read_orders
from pipeline.evidence.computed.reckoner import queries, reckon
from pipeline.evidence.computed.reckoning import Ground, Operation, Reckoning

__all__ = ["Ground", "Operation", "Reckoning", "queries", "read_orders", "reckon"]
