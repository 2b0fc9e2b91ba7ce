"""The one place that chooses concrete classes. The command, the API and the page call it."""

from pipeline.engine.answering import Answering
from pipeline.engine.checking import Checking
from pipeline.engine.evaluating import Evaluating
from pipeline.engine.training import Training


class Engine(Answering, Checking, Evaluating, Training):
    """Every job, over one set of `Parts`."""
