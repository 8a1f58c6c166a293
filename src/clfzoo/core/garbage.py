"""The garbage collector's pace, for processes that are clfzoo's own."""

import gc


def collect_garbage_rarely() -> None:
    """At its default pace it takes a fifth of the time of importing the libraries."""
    gc.set_threshold(10_000)
