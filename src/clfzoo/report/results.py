"""Results that can show themselves."""

import io

from rich.console import Console

from clfzoo.evaluation import results
from clfzoo.report.terminal import comparison_view


class Results(results.Results):
    """A comparison's `summary`, `folds`, `predictions`, `splits` and `findings`, as DataFrames."""

    def __repr__(self) -> str:
        return self._recorded().export_text().rstrip()

    def _repr_html_(self) -> str:
        page = '<pre style="font-family:monospace;line-height:1.3">{code}</pre>'
        return self._recorded().export_html(code_format=page, inline_styles=True)

    def _recorded(self) -> Console:
        console = Console(file=io.StringIO(), record=True, width=100, force_jupyter=False)
        console.print(comparison_view(self))
        return console
