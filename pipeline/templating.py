"""The HTML templates, in which every value is escaped."""

from __future__ import annotations

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

TEMPLATES = Path(__file__).parent / "templates"


def templates_with(**shared: object) -> Environment:
    """Every template sees `shared`, even one that another imports."""
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["png"] = lambda image: f"data:image/png;base64,{b64encode(image).decode()}"
    environment.globals.update(shared)
    return environment
