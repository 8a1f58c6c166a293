"""A study as plain data: its experiments, the paper's figures, and the paper's claims."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from clfzoo.evaluation.experiment import PLAIN, Experiment

_CUT = {"repeats": "repeats", "tune": "tuning trials", "rows": "rows", "classifiers": "classifiers"}


class Key(NamedTuple):
    dataset: str
    variant: str
    classifier: str


class Part(NamedTuple):
    """One experiment, as it runs without leaks, and how the paper's protocol departs from it."""

    experiment: Experiment
    variants: Mapping[str, Sequence[str]] = {PLAIN: ()}  # the steps that each adds
    leaks: Sequence[str] = ()
    rows: int | None = None  # a larger dataset is sampled down to this
    plugin: str | None = None  # the package that has its classifiers


class Figure(NamedTuple):
    """A score that the paper's text gives."""

    data: str
    classifier: str
    measure: str
    value: float
    variants: Sequence[str] = (PLAIN,)
    note: str = ""  # on the gap to our run of its protocol, where the study's own does not fit


class Claim(NamedTuple):
    """`classifiers` in `variant` are set against `rivals`, or against themselves in other variants.

    Without `classifiers` it is about all that ran, and without `rivals` against all the others.
    """

    text: str
    data: Sequence[str]
    measure: str
    kind: Literal["beats", "no-loss", "reaches"] = "beats"
    classifiers: Sequence[str] = ()
    variant: str = PLAIN
    rivals: Sequence[str] = ()
    rival_variants: Sequence[str] = ()
    take: Literal["each", "mean", "best"] = "each"  # of a side's classifiers
    level: float = 0.0  # what `reaches` must reach
    min_rows: int = 0  # a smaller table supports no verdict


class Study(NamedTuple):
    summary: str
    citation: str
    gap: str  # why a published figure may differ from our run of its protocol
    parts: list[Part]
    published: list[Figure]
    claims: list[Claim]
    cuts: list[str]  # what `quick` has cut

    @classmethod
    def of(cls, keys: Mapping[str, Any], *, quick: bool, **options: Any) -> "Study":
        """`options` are an experiment's, for every part."""
        parts, cut = [], set()
        for own in keys["parts"]:
            full = keys["defaults"] | own
            own_cuts = full.pop("quick", {})
            smaller = keys.get("quick", {}) | own_cuts if quick else {}
            cut |= {name for name, value in smaller.items() if value != full.get(name)}
            given = full | smaller
            extra = {name: given.pop(name) for name in Part._fields if name in given}
            parts.append(Part(Experiment.of(given | options | {"full": True}), **extra))
        return cls(
            keys["summary"],
            keys["citation"],
            keys.get("gap", ""),
            parts,
            [Figure(**figure) for figure in keys.get("published", ())],
            [Claim(**claim) for claim in keys["claims"]],
            [words for name, words in _CUT.items() if name in cut],
        )
