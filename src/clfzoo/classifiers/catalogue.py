"""What the families' spec files have in common."""

from typing import Any

from clfzoo.registry import ClassifierSpec

DEFAULT = ("default",)
STUDY = ("study", *DEFAULT)
WEKA = ("weka", *STUDY)


def built_in(name: str, learner: str, summary: str, weka: str = "", **more: Any) -> ClassifierSpec:
    """`learner` is "family.module:Class". `weka` is the class there, such as "trees.J48"."""
    aliases = (weka.rpartition(".")[2], f"weka.classifiers.{weka}") if weka else ()
    more.setdefault("groups", WEKA if weka else ())
    more.setdefault("family", learner.partition(".")[0])
    return ClassifierSpec(name, f"clfzoo.classifiers.{learner}", summary, aliases=aliases, **more)
