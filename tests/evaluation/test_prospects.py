import numpy as np
import pytest

import clfzoo
from clfzoo.evaluation.screening.prospects import Bid, Prospect, chosen
from clfzoo.runner import memory
from clfzoo.runner.executors import LocalExecutor


def bid(score, seconds, rise=0.0, *, can_finish=True, is_assured=False, is_readable=False):
    prospect = Prospect(score, rise, 0.003 + 0.6 * rise, np.full(10, score))
    return Bid(prospect, seconds, can_finish, is_assured, is_readable)


def finalists(**bids):
    return set(chosen(bids, 10, is_final=True))


def test_one_that_trails_but_still_rises_goes_on_and_one_that_has_levelled_off_does_not():
    bids = {"first": bid(0.82, 1), "second": bid(0.819, 1), "flat": bid(0.80, 1)}
    assert finalists(**bids, rising=bid(0.79, 3, rise=0.03)) == {"first", "second", "rising"}


def test_a_costly_one_goes_on_only_for_a_clear_lead():
    cheap = {"a": bid(0.82, 1), "b": bid(0.82, 1)}
    assert finalists(**cheap, costly=bid(0.821, 50)) == {"a", "b"}
    assert finalists(**cheap, costly=bid(0.83, 50)) >= {"costly", "a"}
    assert finalists(**cheap, endless=bid(0.9, 5_000, can_finish=False)) == {"a", "b"}


def test_a_tie_among_many_keeps_to_the_budget():
    assert len(finalists(**{str(number): bid(0.5, 3) for number in range(30)})) == 3


def test_the_named_and_the_best_readable_go_on_however_far_behind():
    behind = {"named": bid(0.5, 99, is_assured=True), "tree": bid(0.6, 1, is_readable=True)}
    worse = bid(0.55, 1, is_readable=True)
    assert finalists(a=bid(0.9, 1), b=bid(0.9, 1), stump=worse, **behind) == {"a", "b", *behind}


@pytest.mark.parametrize(("jobs", "n_slots"), [(None, 1), (2, 2)])
def test_the_default_workers_fit_a_container(monkeypatch, tmp_path, jobs, n_slots):
    (limit := tmp_path / "memory.max").write_text("500000000\n")
    monkeypatch.setattr(memory, "_LIMITS", [tmp_path / "absent", limit])
    with LocalExecutor(jobs, 100, reusable=True) as executor:
        executor.make_room_for([])
        assert executor.n_slots == n_slots


def test_a_table_that_is_read_takes_away_the_workers_that_it_leaves_no_room_for(monkeypatch):
    pima = clfzoo.describe("pima").dataset
    monkeypatch.setattr(memory, "free_bytes", lambda: 1e9)
    monkeypatch.setattr("joblib.cpu_count", lambda: 16)
    with LocalExecutor(None, 100, reusable=True) as executor:
        executor.make_room_for([pima])
        assert executor.n_slots == 2
        executor.make_room_for([pima, pima.take(np.zeros(200_000, dtype=int))])
        assert executor.n_slots == 1
