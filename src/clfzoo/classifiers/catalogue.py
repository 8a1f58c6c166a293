"""What the families' spec files have in common."""

from typing import Any

from clfzoo.registry import ClassifierSpec, Growth

DEFAULT = ("default",)
STUDY = ("study", *DEFAULT)
WEKA = ("weka", *STUDY)
EXPLORER = ("explorer",)  # its members run under their Weka names, with Weka's defaults

NATIVE: dict[str, Any] = {"nominal": True, "missing": True, "weights": True}
LOGISTIC_GROWTH = Growth(columns=1.2, categories=0.4, classes=1.4)

LIGHTGBM = (
    "G. Ke, Q. Meng, T. Finley, T. Wang, W. Chen, W. Ma, Q. Ye and T.-Y. Liu (2017). "
    "LightGBM: a highly efficient gradient boosting decision tree. Advances in Neural "
    "Information Processing Systems 30, 3146-3154."
)
LANDWEHR = (
    "N. Landwehr, M. Hall and E. Frank (2005). Logistic model trees. Machine Learning 59(1-2), "
    "161-205."
)


def built_in(
    name: str, learner: str, summary: str, weka: str | tuple[str, ...] = (), **more: Any
) -> ClassifierSpec:
    """`learner` is "family.module:Class". `weka` is the class there, such as "trees.J48"."""
    classes = tuple(f"weka.classifiers.{c}" for c in ([weka] if isinstance(weka, str) else weka))
    more.setdefault("groups", (*EXPLORER, *WEKA) if weka else ())
    more.setdefault("family", learner.partition(".")[0])
    return ClassifierSpec(name, f"clfzoo.classifiers.{learner}", summary, weka=classes, **more)
