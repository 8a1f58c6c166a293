"""What every rendering says of the classifiers that stopped at a sample of a large table."""

from clfzoo.data.notes import counted
from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.evaluation.screening.samples import spares_test_rows
from clfzoo.report.text import all_of, listed
from clfzoo.report.wording import title_of
from clfzoo.weka.shortening import without_packages

TITLE = "Stopped at a sample"
ON_A_SAMPLE = " (sample)"  # follows a score in a table that also has the finalists'
ACROSS_DATASETS = (
    "Where a classifier stopped at a sample, it ranks below that dataset's finalists, by its score"
    " on the sample."
)


def has_samples(comparison: Comparison) -> bool:
    return any(entry.status == "screened" for entry in comparison.entries)


def trained_on(entry: Entry) -> int:
    return entry.scored.dataset.sample_size


def might_have_won(comparison: Comparison, record: DatasetRecord) -> list[str]:
    entries = comparison.screened(record)
    return _names([entry for entry in entries if entry.stop and entry.stop.could_win])


def explanation(comparison: Comparison, record: DatasetRecord) -> str:
    """What the scores of the screened mean, and how to get better ones."""
    count, measure = len(_names(comparison.screened(record))), _measure(comparison, record)
    samples = "samples of the training rows" if spares_test_rows(record) else "samples"
    return (
        f"To save time, {counted(count, 'classifier')} {'was' if count == 1 else 'were'} trained"
        f" and tested only on {samples}, which showed who was on course for the best {measure}."
        " Their scores are rougher than the finalists', and most would rise with more rows, so they"
        " are not ranked. To run a classifier on all rows, name it after -c. --full runs them all."
    )


def notices(comparison: Comparison) -> list[str]:
    """To go beside a table that has no room for the explanation."""
    return [
        f"{record.name}: {explanation(comparison, record)} {doubt(comparison, record)}".strip()
        for record in filter(comparison.screened, comparison.datasets)
    ]


def doubt(comparison: Comparison, record: DatasetRecord) -> str:
    """What a reader of the answer must know: who else might have won."""
    if not (names := might_have_won(comparison, record)) or not comparison.finished(record):
        return ""
    return f"Stopped at a sample to save time, but might have won: {listed(names, 4)}."


def method(comparison: Comparison, record: DatasetRecord) -> str:
    """For a methods section. Nothing, if no classifier was screened."""
    if not (screened := comparison.screened(record)):
        return ""
    finalists, untried = _names(comparison.finished(record)), might_have_won(comparison, record)
    samples = [entry.scored.dataset for entry in screened]
    source = "within the same training and test rows"
    if spares_test_rows(record):
        source = "from the training rows alone"
    sentences = [
        f"{f'In {record.name}, w' if len(comparison.datasets) > 1 else 'W'}e first screened the"
        f" classifiers on growing stratified samples, drawn {source}.",
        f"Which went on depended on their {_measure(comparison, record)}, on how fast it rose with"
        " more rows, and on their estimated computing cost.",
        f"The finalists, which ran on all rows, were {all_of(finalists)}." * bool(finalists),
        f"The other {len(_names(screened))}" if finalists else "All",
        f"stopped at samples of {_span([each.sample_size for each in samples])} training rows and"
        f" {_span([len(each.tested_rows) for each in samples])} test rows.",
        "Their scores were not ranked or tested against the finalists', and the correction for"
        " selection covers the finalists only." * bool(finalists),
        f"Among those that stopped, {all_of(untried)} might have won on all rows."
        * bool(untried and finalists),
    ]
    return " ".join(filter(None, sentences))


def _span(sizes: list[int]) -> str:
    return " to ".join(dict.fromkeys([f"{min(sizes):,}", f"{max(sizes):,}"]))


def _measure(comparison: Comparison, record: DatasetRecord) -> str:
    return title_of(comparison.measure_of(record))


def _names(entries: list[Entry]) -> list[str]:
    return list(dict.fromkeys(without_packages(entry.classifier) for entry in entries))
