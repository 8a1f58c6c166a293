"""Results as HTML: the whole report, and the shorter view for a notebook."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from clfzoo.evaluation.records import DatasetRecord
from clfzoo.report import conclusions, grids, wording
from clfzoo.report.methods import methods_of
from clfzoo.report.text import duration, harmless, listed, score

if TYPE_CHECKING:
    from clfzoo.report.results import Results


class Picture(NamedTuple):
    name: str
    title: str
    caption: str
    path: str  # of its files, from the page, without the suffix
    svg: bytes

    @property
    def source(self) -> str:
        """As an image, an SVG can run no script, and its ids clash with no other's."""
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"


# The pictures of each dataset, and under None those about them all.
Pictures = Mapping[DatasetRecord | None, Sequence[Picture]]


def report_page(results: "Results", pictures: Pictures) -> str:
    script, style = (_asset(name) for name in ("sorting.js", "report.css"))
    page = _templates().get_template("report.html")
    return page.render(
        _context(results),
        title=listed([record.name for record in results.datasets], 4),
        pictures={key: {each.name: each for each in found} for key, found in pictures.items()},
        methods=methods_of(results),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def notebook_view(results: "Results") -> str:
    return _templates().get_template("notebook.html").render(_context(results))


def _context(results: "Results") -> dict[str, Any]:
    return {"results": results, "measure": wording.title_of(results.rank_by)}


def _asset(name: str) -> Markup:
    return Markup(_templates().get_template(name).render())


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("clfzoo.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else harmless(value),
    )
    environment.globals.update(conclusions=conclusions, grids=grids, wording=wording)
    environment.filters.update(score=score, duration=duration)
    return environment
