"""A comparison as the terminal shows it, within 80 columns."""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from clfzoo.evaluation.candidates import PLAIN
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.registry import MeasureSpec, find
from clfzoo.report import conclusions, wording
from clfzoo.report.formats import plain_table
from clfzoo.report.text import DASH, duration, harmless, score

if TYPE_CHECKING:
    from clfzoo.report.results import Results

_MEASURES_WITH_SD = 3
_ROWS_FOR_FINER_SD = 10_000  # from here on, two decimals would mostly show 0.00
_TIE = "*"
_EFFECTS = {1: ("▲", "green"), 0: ("", ""), -1: ("▼", "red")}


def comparison_view(results: "Results") -> RenderableType:
    parts = (part for record in results.datasets for part in _dataset_view(results, record))
    return Group(*parts, *_ranks_view(results))


def bullets(title: str, lines: Iterable[str], style: str = "yellow") -> Iterator[RenderableType]:
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for line in lines:
        grid.add_row(Text("•", style), Text(harmless(line)))
    if grid.rows:
        yield from (Text(), Text(title, f"bold {style}"), grid)


def _dataset_view(results: "Results", record: DatasetRecord) -> Iterator[RenderableType]:
    ranked = results.ranked(record)
    variants = results.variants
    if record is not results.datasets[0]:
        yield Text()
    yield Text.assemble((harmless(record.name), "bold"), ": ", harmless(wording.data_line(record)))
    yield Text(harmless(wording.protocol_line(record, results.experiment)))
    for variant in variants:
        yield Text()
        yield Text(harmless(f"Plain, and with {variant}"), "bold")
        yield _variant_table(results, ranked, variant)
        yield from (
            Text(),
            Text(harmless(conclusions.variant_line(results, record, variant, "▲▼"))),
        )
    if not variants:
        yield from (Text(), _ranking_table(results, ranked))
    yield Text()
    answer = conclusions.answer_on(results, record, _TIE)
    yield Text.assemble((harmless(answer.headline), "bold"), " ", harmless(answer.ties))
    if answer.expectation:
        yield Text(harmless(answer.expectation))
    yield Text()
    with_sd = not variants and _shows_sd(results, record)
    legend = (
        f"Ranked by {_title(results.rank_by)}{'; mean ± sd over the folds' if with_sd else ''}."
    )
    yield Text(f"{legend} Time is fitting and predicting.", "dim")
    yield Text.assemble(("Baselines: ", "bold"), harmless(wording.baseline_line(record)))
    yield from bullets("Findings", (message for *_, message in results.findings_of(record)))
    yield from bullets("Not ranked", wording.failure_lines(ranked), "red")


def _ranking_table(results: "Results", ranked: list[Entry]) -> Table:
    measures, with_sd = results.shown_measures, _shows_sd(results, ranked[0].dataset)
    table = _table([*map(_title, measures), "Time"])
    tied = conclusions.marked(results, ranked[0].dataset)
    sd_digits = 3 if len(ranked[0].dataset.labels) >= _ROWS_FOR_FINER_SD else 2
    for place, entry in enumerate(ranked, start=1):
        name = Text(harmless(entry.classifier))
        if entry.status != "ok":
            table.add_row("", name, Text(entry.status, "red"), style="dim")
            continue
        card, cells = results.card(entry), []
        for measure in measures:
            mean = card.mean(measure)
            cells.append(Text(score(mean), "cyan" if measure is results.rank_by else ""))
            if with_sd and not math.isnan(mean):
                cells[-1].append(f" ± {score(card.sd(measure), sd_digits):>4}", "dim")
        undefined = math.isnan(card.mean(results.rank_by))
        rank = _place(None if undefined else place, entry in tied)
        style = "bold" if place == 1 and entry in tied else ""
        table.add_row(rank, name, *cells, duration(_seconds(entry)), style=style)
    return table


def _variant_table(results: "Results", ranked: list[Entry], variant: str) -> Table:
    """Each classifier in the order of its better form."""
    main = results.rank_by
    other = next((m for m in results.shown_measures if m is not main), find("measures", "mcc"))
    titles = [f"{_title(other)}\nplain", "with", f"{_title(main)}\nplain", "with", "change"]
    table = _table([*titles, "Time\nplain", "with"])
    table.padding = (0, 0)
    entries = {(e.classifier, e.variant): e for e in ranked if e.variant in (PLAIN, variant)}
    tied = conclusions.marked(results, ranked[0].dataset)
    for place, name in enumerate(dict.fromkeys(name for name, _ in entries), start=1):
        pair = [entries.get((name, form)) for form in (PLAIN, variant)]
        plain, varied = (entry if entry and entry.status == "ok" else None for entry in pair)
        means = [
            results.card(entry).mean(measure) if entry else math.nan
            for measure in (other, main)
            for entry in (plain, varied)
        ]
        change = means[3] - means[2]
        arrow, colour = _EFFECTS[results.effects.get(varied, 0) if varied else 0]
        table.add_row(
            _place(None if all(map(math.isnan, means[2:])) else place),
            Text(harmless(name)),
            *map(score, means[:2]),
            Text.assemble((_TIE * (plain in tied), "green"), score(means[2])),
            Text.assemble((_TIE * (varied in tied), "green"), score(means[3])),
            Text(arrow + (DASH if math.isnan(change) else f"{change:+z.3f}"), colour),
            duration(_seconds(plain)) if plain else DASH,
            _time_ratio(plain, varied),
        )
    return table


def _table(titles: list[str]) -> Table:
    table = plain_table()
    table.add_column(" #", min_width=2, no_wrap=True)
    table.add_column("Classifier", overflow="fold")
    for title in titles:
        table.add_column(Text(title, justify="right"), justify="right", no_wrap=True)
    return table


def _ranks_view(results: "Results") -> Iterator[RenderableType]:
    if (ranking := results.ranking) is None:
        return
    table, n_marked = _table(["Mean rank"]), conclusions.n_marked_across(results)
    for place, (name, rank) in enumerate(zip(ranking.names, ranking.mean_ranks, strict=True)):
        number = _place(place + 1, place < n_marked)
        table.add_row(number, Text(harmless(wording.name_of(*name))), score(rank, 2))
    answer = conclusions.answer_across(results, ranking, _TIE)
    yield from (Text(), Text(f"Over the {len(results.datasets)} datasets", "bold"), table, Text())
    yield Text.assemble((harmless(answer.headline), "bold"), " ", harmless(answer.ties))


def _place(place: int | None, is_tied: bool = False) -> Text:
    return Text.assemble((f"{place or '':>2}", "dim"), (_TIE * is_tied, "green"))


def _shows_sd(results: "Results", record: DatasetRecord) -> bool:
    return len(record.splits) > 1 and len(results.shown_measures) <= _MEASURES_WITH_SD


def _time_ratio(plain: Entry | None, varied: Entry | None) -> str:
    if not (plain and varied):
        return duration(_seconds(varied)) if varied else DASH
    ratio = _seconds(varied) / _seconds(plain)
    return f"×{ratio:.{1 if ratio < 100 else 0}f}"


def _seconds(entry: Entry) -> float:
    return entry.fit_seconds + entry.predict_seconds


def _title(measure: MeasureSpec) -> str:
    return harmless(wording.title_of(measure))
