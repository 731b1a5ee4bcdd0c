"""Explain a recommendation in real reviewers' sentences.

    model = seer.train("reviews.json.gz", out="m")
    model.explain(user="U", item="I").text

This is a client of the `seer` command, which does all the work. docs/python.md is its manual.
"""

from importlib.metadata import version

from seer._errors import Error, ProcessError, UnknownItemError, UsageError
from seer._model import ExplainOptions, Model, open
from seer._results import (
    Aspect,
    AspectTree,
    Completion,
    Cost,
    Epoch,
    Explanation,
    Opinion,
    Ranking,
    Recommendation,
    Report,
    Sentence,
    Source,
)
from seer._train import setup, train

__version__ = version("seer-toolkit")

__all__ = [
    "Aspect",
    "AspectTree",
    "Completion",
    "Cost",
    "Epoch",
    "Error",
    "ExplainOptions",
    "Explanation",
    "Model",
    "Opinion",
    "ProcessError",
    "Ranking",
    "Recommendation",
    "Report",
    "Sentence",
    "Source",
    "UnknownItemError",
    "UsageError",
    "open",
    "setup",
    "train",
]
