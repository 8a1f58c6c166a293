"""Dates written as text. A date is the number of days since 1 January 1970, in UTC."""

import re
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clfzoo.arrays import Flags, Floats
from clfzoo.data.columns.texts import matching, only
from clfzoo.data.dataset import Reading

_TIME = r"(?:(?:T|,? +)\d\d?:\d\d[-+:.,\d ]*(?i:[ap]m|z|utc|gmt)?)?"
_YEAR = r"(?:1[6-9]|2[0-2])\d\d"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_YEAR_FIRST = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{_TIME}|{_YEAR}-(?:0[1-9]|1[0-2])"
# With dots, a short year needs full-width fields: 1.2.10 is a version or a section.
_YEAR_LAST = rf"(?:\d\d?[-/.]\d\d?[-/.]{_YEAR}|\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d){_TIME}"
_DAY_AND_MONTH = rf"(?:{_DAY}[-/ ]?{_MONTH}|{_MONTH}[-/ ]{_DAY})"
_MONTH_NAMED = rf"(?:[A-Z][a-z]+,? )?{_DAY_AND_MONTH},?[-/ ]?(?:{_YEAR}|\d\d){_TIME}"
_SHORT_YEAR = rf"^(?P<head>.*?[-/., a-zA-Z])(?P<year>\d\d)(?P<time>{_TIME})$"
_FAR_FUTURE = 40  # a table with the year 40 in it means 1940
_EPOCH = pd.Timestamp("1970-01-01", tz="UTC").as_unit("us")
_ZONED = r".*:\d\d.*(?:[-+]\d\d.*|(?i:z|utc|gmt))"
_FAR_YEAR = r"(?:[^:]*\D)?(?:0\d|1[0-6]|2[2-9]|[3-9]\d)\d\d(?:\D.*)?"
_DAYS_IN_CYCLE = 146_097
_FIELDS = r"^(\d\d?)[-/.](\d\d?)[-/.](\d+),?"


@dataclass(frozen=True, eq=False)
class Dates:
    """One number of days for each spelling, or NaN."""

    values: Floats
    day_first: bool | None  # None if no spelling depends on it
    misfits: Flags  # dates that need the other order, or that need an order where there is none
    unsure: int | None = None  # a spelling such as 01/02/2024, where both orders fit every cell


def look_like_dates(cells: pa.Array) -> Flags:
    return matching(cells, f"{_YEAR_FIRST}|{_YEAR_LAST}|{_MONTH_NAMED}")


def century_start(cells: pa.Array) -> int | None:
    """The first of the hundred years that a column's two-digit years stand for, if it has any.

    They are taken to form one run, so that the births of 1955 come before those of 1970.
    """
    years = np.unique(_short_years(cells)[1].drop_null().to_numpy())
    if not len(years):
        return None
    if years[-1] < _FAR_FUTURE:
        return Reading().first_year
    steps = np.diff(years, prepend=years[-1] - 100)
    start = int(steps.argmax()) if years[0] < _FAR_FUTURE else 0
    return int(1900 + years[start] - min(steps[start] // 2, 10))


def century_around(days: Floats) -> int:
    """The first of the hundred years around some dates, for new rows that have two-digit years."""
    known = days[~np.isnan(days)]
    return int(1970 + np.median(known) / 365.25) - 50 if len(known) else Reading().first_year


def with_full_years(cells: pa.Array, first_year: int) -> pa.Array:
    head, years, time = _short_years(cells)
    if years.null_count == len(years):
        return cells
    full = (years.fill_null(0).to_numpy() - first_year) % 100 + first_year
    written = pc.binary_join_element_wise(head, pa.array(full).cast(pa.string()), time, "")
    return pc.if_else(years.is_valid(), written, cells)


def parse_dates(cells: pa.Array, day_first: bool | None = None) -> Dates:
    """One order of day and month serves the whole column: the one that fits more of its cells.

    Where both fit, `day_first` decides, or else slashes mean month first and other marks day first.
    """
    by_day, by_month, year_last = _in_both_orders(cells)
    if not year_last.any():
        return Dates(by_day, None, year_last)
    lead = int(np.isnan(by_month).sum() - np.isnan(by_day).sum())
    differs = (by_day != by_month) & ~np.isnan(by_day)
    unsure = None
    if lead:
        day_first = lead > 0
    elif day_first is None:
        day_first = "/" not in cells[int(year_last.argmax())].as_py()
        unsure = int(differs.argmax()) if differs.any() else None
    values, other = (by_day, by_month) if day_first else (by_month, by_day)
    return Dates(values, day_first, np.isnan(values) & ~np.isnan(other), unsure)


def parse_dates_as_trained(cells: pa.Array, day_first: bool | None) -> Dates:
    """Read each date in the order of training. Without one, a date must settle its own order."""
    by_day, by_month, _ = _in_both_orders(cells)
    if day_first is not None:
        values, other = (by_day, by_month) if day_first else (by_month, by_day)
        return Dates(values, day_first, np.isnan(values) & ~np.isnan(other))
    # Dates with dots have the day first wherever they are written.
    fits_both = (np.abs(by_day - by_month) > 0) & ~matching(cells, r"\d+\..*")
    values = np.where(np.isnan(by_day), by_month, by_day)
    return Dates(np.where(fits_both, np.nan, values), None, fits_both)


def days_of(cells: Any) -> Floats:
    """Count the days of a Series of durations, or since 1970 of a Series of dates."""
    if cells.dtype.kind == "M":
        # Nanoseconds cannot hold 9999-12-31, which databases write for "never".
        cells = pd.to_datetime(cells, utc=True).dt.as_unit("us") - _EPOCH
    return (cells / np.timedelta64(1, "D")).to_numpy(dtype=np.float64, na_value=np.nan)


def _short_years(cells: pa.Array) -> tuple[pa.Array, pa.Array, pa.Array]:
    """Split each date around its two-digit year. The year is null where there is none."""
    is_short = matching(cells, f"{_YEAR_LAST}|{_MONTH_NAMED}") & ~matching(cells, r"[^:]*\d{4}.*")
    head, years, time = pc.extract_regex(only(cells, is_short), _SHORT_YEAR).flatten()
    return head, years.cast(pa.int64()), time


def _in_both_orders(cells: pa.Array) -> tuple[Floats, Floats, Flags]:
    """Read with the day first and with the month first, and say which cells that bears on."""
    by_day = np.full(len(cells), np.nan)
    plain = matching(cells, f"{_YEAR_FIRST}|{_MONTH_NAMED}")
    by_day[plain] = _days(cells.filter(plain))
    by_month, year_last = by_day.copy(), matching(cells, _YEAR_LAST)
    if year_last.any():
        written = cells.filter(year_last)
        by_day[year_last] = _days(_year_first(written, r"\3-\2-\1"))
        by_month[year_last] = _days(_year_first(written, r"\3-\1-\2"))
    return by_day, by_month, year_last


def _year_first(cells: pa.Array, order: str) -> pa.Array:
    """Two-digit years are left only by the models of release 0.1.0, which read them as POSIX."""
    cells = pc.replace_substring_regex(cells, _FIELDS, order)
    cells = pc.replace_substring_regex(cells, r"^(69|[7-9]\d)-", r"19\1-")
    cells = pc.replace_substring_regex(cells, r"^(\d\d)-", r"20\1-")
    # The lenient parser would quietly swap a month over 12 with the day.
    return pc.if_else(matching(cells, r"\d+-(?:0?[1-9]|1[0-2])-.*"), cells, "")


def _days(cells: pa.Array) -> Floats:
    """The ISO parser is quick; the lenient one gets what is left, such as `3 May 2024 2:00 PM`."""
    texts = pd.Series(cells.to_pylist(), dtype=object)
    days, has_zone = np.full(len(texts), np.nan), matching(cells, _ZONED)

    def read(chosen: Flags, style: str) -> None:
        if chosen.any():
            with warnings.catch_warnings(action="ignore"):
                dates = pd.to_datetime(texts[chosen], format=style, errors="coerce", utc=True)
            days[chosen] = days_of(dates)

    # pandas 2 holds only the years 1678 to 2261, but the calendar repeats every 400.
    cycles, is_far = np.zeros(len(texts)), matching(cells, _FAR_YEAR)
    for row in np.flatnonzero(is_far).tolist():
        before, year, after = re.split(r"(\d{4})", texts[row], maxsplit=1)
        cycles[row], rest = divmod(int(year) - 1800, 400)
        texts.iloc[row] = f"{before}{1800 + rest}{after}"
    for style in ("ISO8601", "mixed"):
        # It also gives a time without a zone that of the time before it.
        read(np.isnan(days) & has_zone, style)
        read(np.isnan(days) & ~has_zone, style)
    return days + cycles * _DAYS_IN_CYCLE
