"""Results as HTML: the whole report, and the shorter view for a notebook."""

import base64
import hashlib
import math
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.records import DatasetRecord
from clfzoo.report import advice, conclusions, grids, screening, wording
from clfzoo.report.glossary import Glossary
from clfzoo.report.methods import methods_of
from clfzoo.report.text import duration, harmless, listed, score
from clfzoo.report.tripod import checklist_of

_LEAST_TEXT = 10.05  # pixels
_SCALE = 1.5  # pixels for a point, where there is room


class Image(NamedTuple):
    """As an image, an SVG can run no script, and its ids clash with no other's."""

    source: str
    least: int  # the width in pixels below which its text is too small to read
    most: int

    @classmethod
    def of(cls, svg: bytes) -> "Image":
        width = float(re.findall(rb'<svg [^>]*?width="([\d.]+)pt"', svg)[0])
        sizes = map(float, re.findall(rb"<text [^>]*?font-size: ([\d.]+)px", svg))
        least = math.ceil(width * _LEAST_TEXT / min(sizes, default=_LEAST_TEXT))
        source = f"data:image/svg+xml;base64,{base64.b64encode(_minified(svg)).decode()}"
        return cls(source, least, round(width * _SCALE))


class Picture(NamedTuple):
    name: str
    title: str
    caption: str
    wide: Image
    narrow: Image | None


# The pictures of each dataset, and under None those about them all.
Pictures = Mapping[DatasetRecord | None, Sequence[Picture]]


def report_page(comparison: Comparison, pictures: Pictures) -> str:
    return whole_page(
        "report.html",
        **_context(comparison),
        title=listed([record.name for record in comparison.datasets], 4),
        pictures={key: {each.name: each for each in found} for key, found in pictures.items()},
        methods=methods_of(comparison),
    )


def whole_page(template: str, **context: Any) -> str:
    """A page that holds its own style and script, and so needs no other file."""
    script, style = (_asset(name) for name in ("sorting.js", "report.css"))
    page = _templates().get_template(template)
    return page.render(
        context,
        glossary=Glossary(),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def notebook_view(comparison: Comparison) -> str:
    return _templates().get_template("notebook.html").render(_context(comparison))


def _context(comparison: Comparison) -> dict[str, Any]:
    return {"comparison": comparison, "measure": conclusions.ranking_titles(comparison)}


def _minified(svg: bytes) -> bytes:
    """Without the digits and indentation that no screen shows. Only tags change, never text."""

    def tag(match: re.Match[bytes]) -> bytes:
        if match[1].startswith(b"<path"):
            return re.sub(rb' d="[^"]*"', path, match[1])
        return re.sub(rb' transform="rotate\(-0 [^"]*"|(?<=<g) id="[^"]*"', b"", match[1])

    def path(match: re.Match[bytes]) -> bytes:
        return re.sub(rb"(?<=\.\d\d)\d+|\s+(?=[MLCz])|(?<=[MLC]) ", b"", match[0])

    svg = re.sub(rb"\s*<metadata>.*?</metadata>", b"", svg, count=1, flags=re.DOTALL)
    return re.sub(rb"(?:\n *)?(<[^>]*>)", tag, svg)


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
    environment.globals.update(advice=advice, screening=screening, checklist_of=checklist_of)
    environment.filters.update(score=score, duration=duration)
    return environment
