"""Serves plotly.js out of the installed plotly package, and nothing else of that package."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage

PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


class PlotlyFinder(BaseFinder):
    def find(self, path: str, find_all: bool = False, **kwargs: Any) -> Any:
        found = [str(PLOTLY)] if path == PLOTLY.name else []
        return found[0] if found and not find_all else found

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, FileSystemStorage]]:
        yield PLOTLY.name, FileSystemStorage(PLOTLY.parent)


@cache
def plotly_map_style_ids() -> list[str]:
    """As it loads, plotly.js adds an inline style for maps, unless the page has an element with this id."""
    return re.findall(r'getElementById\("([0-9a-f]{64})"\)', PLOTLY.read_text(encoding="utf-8"))
