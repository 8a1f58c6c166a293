"""Times that do not depend on what else ran: shared work is charged to everyone who uses it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import perf_counter


@dataclass(eq=False)
class Bill:
    own_seconds: float = 0.0
    borrowed: set["Bill"] = field(default_factory=set)

    @property
    def seconds(self) -> float:
        return self.own_seconds + sum(bill.own_seconds for bill in self.borrowed)


_open_bill: ContextVar[Bill | None] = ContextVar("open_bill", default=None)


@contextmanager
def billing(bill: Bill | None = None) -> Iterator[Bill]:
    """Time a block on a bill of its own. The enclosing bill pays only if it is then `charge`d."""
    bill = bill or Bill()
    token = _open_bill.set(bill)
    start = perf_counter()
    try:
        yield bill
    finally:
        elapsed = perf_counter() - start
        _open_bill.reset(token)
        bill.own_seconds += elapsed
        refund(elapsed)


def charge(bill: Bill) -> None:
    """Add finished work to the open bill, once however often it is used."""
    if (payer := _open_bill.get()) is not None:
        payer.borrowed |= bill.borrowed | {bill}


def refund(seconds: float) -> None:
    """Take time off the open bill, such as the time spent compiling."""
    if (payer := _open_bill.get()) is not None:
        payer.own_seconds -= seconds
