"""A comparison as the terminal shows it, within 80 columns."""

import math
from collections.abc import Iterable, Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.experiment import PLAIN
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.registry import MeasureSpec, find
from clfzoo.report import advice, conclusions, screening, wording
from clfzoo.report.baseline import baseline_view
from clfzoo.report.details import details_view
from clfzoo.report.formats import plain_table, to_table
from clfzoo.report.sites import site_sheet
from clfzoo.report.text import DASH, duration, harmless, score
from clfzoo.weka.shortening import short_labels

_MEASURES_WITH_SD = 3
_ROWS_FOR_FINER_SD = 10_000  # from here on, two decimals would mostly show 0.00
_TIE = "*"
_EFFECTS = {1: ("▲", "green"), 0: ("", ""), -1: ("▼", "red")}


def comparison_view(comparison: Comparison) -> RenderableType:
    parts = (part for record in comparison.datasets for part in _dataset_view(comparison, record))
    return Group(*parts, *_ranks_view(comparison), *baseline_view(comparison))


def bullets(title: str, lines: Iterable[str], style: str = "yellow") -> Iterator[RenderableType]:
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for line in lines:
        grid.add_row(Text("•", style), Text(harmless(line)))
    if grid.rows:
        yield from (Text(), Text(title, f"bold {style}"), grid) if title else [grid]


def _dataset_view(comparison: Comparison, record: DatasetRecord) -> Iterator[RenderableType]:
    ranked = [entry for entry in comparison.ranked(record) if entry.status != "screened"]
    variants, screened = comparison.variants, comparison.screened(record)
    if record is not comparison.datasets[0]:
        yield Text()
    yield Text.assemble((harmless(record.name), "bold"), ": ", harmless(wording.data_line(record)))
    yield Text(harmless(wording.protocol_line(record, comparison.experiment)))
    if screened and ranked:
        yield from (Text(), Text("The finalists, on all rows", "bold"))
    for variant in variants if ranked else ():
        yield Text()
        yield Text(harmless(f"Plain, and with {variant}"), "bold")
        yield _variant_table(comparison, ranked, variant)
        yield from (
            Text(),
            Text(harmless(conclusions.variant_line(comparison, record, variant, "▲▼"))),
        )
    if ranked and not variants:
        yield from (Text(), _ranking_table(comparison, ranked))
    yield Text()
    noun, measure = record.resampling.fold_noun, _title(comparison.measure_of(record))
    with_sd = not variants and _shows_sd(comparison, record)
    legend = f"Ranked by {measure}{f'; mean ± sd over the {noun}s' if with_sd else ''}."
    yield Text(f"{legend} Time is fitting and predicting.", "dim")
    yield Text.assemble(("Baselines: ", "bold"), harmless(wording.baseline_line(record)))
    if screened:
        yield from (Text(), Text(screening.TITLE, "bold"), Text())
        yield from (_screened_table(comparison, screened), Text())
        yield Text(harmless(screening.explanation(comparison, record)), "dim")
    yield from details_view(comparison, record)
    if sheet := site_sheet(comparison, record):
        yield from (Text(), Text(harmless(sheet.note), "bold"), to_table(sheet))
    yield from bullets("Findings", (each.message for each in comparison.findings_of(record)))
    yield from bullets("Not ranked", wording.failure_lines(ranked), "red")
    yield from _answer_view(comparison, record)


def _answer_view(comparison: Comparison, record: DatasetRecord) -> Iterator[RenderableType]:
    """It comes last, so that it is what a terminal still shows."""
    answer = conclusions.answer_on(comparison, record, _TIE)
    yield Text()
    yield Text.assemble((harmless(answer.headline), "bold"), " ", harmless(answer.ties))
    if answer.expectation:
        yield Text(harmless(answer.expectation))
    if len(comparison.datasets) == 1:
        yield from bullets("", advice.advice_on(comparison, record), "cyan")
    if command := advice.training_command(comparison, record, with_path=True):
        # Unbroken, so that it can be copied.
        line = Text.assemble("To train it: ", (harmless(command), "bold"), no_wrap=True)
        line.overflow = "ignore"
        yield line


def _ranking_table(comparison: Comparison, ranked: list[Entry]) -> Table:
    record = ranked[0].dataset
    measures, with_sd = comparison.shown_measures, _shows_sd(comparison, record)
    table = _table([*map(_title, measures), "Time"])
    tied = conclusions.marked(comparison, ranked[0].dataset)
    names = _short_names(comparison)
    sd_digits = 3 if len(ranked[0].dataset.labels) >= _ROWS_FOR_FINER_SD else 2
    for place, entry in enumerate(ranked, start=1):
        name = Text(harmless(names[entry.classifier]))
        if entry.status != "ok":
            table.add_row("", name, Text(entry.status, "red"), style="dim")
            continue
        card, cells = comparison.card(entry), []
        for measure in measures:
            mean = card.mean(measure)
            cells.append(
                Text(score(mean), "cyan" if measure is comparison.measure_of(record) else "")
            )
            if with_sd and not math.isnan(mean + card.sd(measure)):
                cells[-1].append(f" ± {score(card.sd(measure), sd_digits):>4}", "dim")
        undefined = math.isnan(card.mean(comparison.measure_of(record)))
        rank = _place(None if undefined else place, entry in tied)
        style = "bold" if place == 1 and entry in tied else ""
        table.add_row(rank, name, *cells, duration(_seconds(entry)), style=style)
    return table


def _variant_table(comparison: Comparison, ranked: list[Entry], variant: str) -> Table:
    """Each classifier in the order of its better form."""
    main = comparison.measure_of(ranked[0].dataset)
    asked = comparison.shown_measures if comparison.experiment.measures else []
    usual = [find("measures", name) for name in ("brier", "roc_auc")]
    other = next(each for each in (*asked, *usual) if each is not main)
    titles = [f"{_title(other)}\nplain", "with", f"{_title(main)}\nplain", "with", "change"]
    table = _table([*titles, "Time\nplain", "with"])
    table.padding = (0, 0)
    entries = {(e.classifier, e.variant): e for e in ranked if e.variant in (PLAIN, variant)}
    tied = conclusions.marked(comparison, ranked[0].dataset)
    names = _short_names(comparison)
    for place, name in enumerate(dict.fromkeys(name for name, _ in entries), start=1):
        pair = [entries.get((name, form)) for form in (PLAIN, variant)]
        plain, varied = (entry if entry and entry.status == "ok" else None for entry in pair)
        means = [
            comparison.card(entry).mean(measure) if entry else math.nan
            for measure in (other, main)
            for entry in (plain, varied)
        ]
        change = means[3] - means[2]
        arrow, colour = _EFFECTS[comparison.effects.get(varied, 0) if varied else 0]
        table.add_row(
            _place(None if all(map(math.isnan, means[2:])) else place),
            Text(harmless(names[name])),
            *map(score, means[:2]),
            Text.assemble((_TIE * (plain in tied), "green"), score(means[2])),
            Text.assemble((_TIE * (varied in tied), "green"), score(means[3])),
            Text(arrow + (DASH if math.isnan(change) else f"{change:+z.3f}"), colour),
            duration(_seconds(plain)) if plain else DASH,
            _time_ratio(plain, varied),
        )
    return table


def _screened_table(comparison: Comparison, screened: list[Entry]) -> Table:
    """With variants, a column for each, in the measure that ranks."""
    main, names = comparison.measure_of(screened[0].dataset), _short_names(comparison)
    columns = {_title(measure): (PLAIN, measure) for measure in comparison.shown_measures}
    if variants := comparison.variants:
        columns = {f"{_title(main)}\nplain": (PLAIN, main)}
        columns |= {f"with\n{harmless(variant)}": (variant, main) for variant in variants}
    table = _table([*columns, "Rows trained on"], is_ranked=False)
    cards = {(entry.classifier, entry.variant): comparison.card(entry) for entry in screened}
    for name, size in {entry.classifier: screening.trained_on(entry) for entry in screened}.items():
        means = (
            cards[name, form].mean(measure) if (name, form) in cards else math.nan
            for form, measure in columns.values()
        )
        table.add_row(Text(harmless(names[name])), *map(score, means), f"{size:,}")
    return table


def _short_names(comparison: Comparison) -> dict[str, str]:
    return short_labels(entry.classifier for entry in comparison.entries)


def _table(titles: list[str], *, is_ranked: bool = True) -> Table:
    table = plain_table()
    if is_ranked:
        table.add_column(" #", min_width=2, no_wrap=True)
    table.add_column("Classifier", overflow="fold")
    for title in titles:
        table.add_column(Text(title, justify="right"), justify="right", no_wrap=True)
    return table


def _ranks_view(comparison: Comparison) -> Iterator[RenderableType]:
    if (ranking := comparison.ranking) is None:
        return
    table, n_marked = _table(["Mean rank"]), conclusions.n_marked_across(comparison)
    short = _short_names(comparison)
    names = [wording.name_of(variant, short[label]) for variant, label in ranking.names]
    for place, (name, rank) in enumerate(zip(names, ranking.mean_ranks, strict=True)):
        number = _place(place + 1, place < n_marked)
        table.add_row(number, Text(harmless(name)), score(rank, 2))
    answer = conclusions.answer_across(comparison, ranking, _TIE)
    yield from (
        Text(),
        Text(f"Over the {len(comparison.datasets)} datasets", "bold"),
        table,
        Text(),
    )
    yield Text.assemble((harmless(answer.headline), "bold"), " ", harmless(answer.ties))


def _place(place: int | None, is_tied: bool = False) -> Text:
    return Text.assemble((f"{place or '':>2}", "dim"), (_TIE * is_tied, "green"))


def _shows_sd(comparison: Comparison, record: DatasetRecord) -> bool:
    return len(record.splits) > 1 and len(comparison.shown_measures) <= _MEASURES_WITH_SD


def _time_ratio(plain: Entry | None, varied: Entry | None) -> str:
    if not (plain and varied):
        return duration(_seconds(varied)) if varied else DASH
    ratio = _seconds(varied) / _seconds(plain)
    return f"×{ratio:.{1 if ratio < 100 else 0}f}"


def _seconds(entry: Entry) -> float:
    return entry.fit_seconds + entry.predict_seconds


def _title(measure: MeasureSpec) -> str:
    return harmless(wording.title_of(measure))
