"""The family `@trees`."""

from clfzoo.classifiers.catalogue import (
    DEFAULT,
    EXPLORER,
    LANDWEHR,
    LOGISTIC_GROWTH,
    NATIVE,
    built_in,
)
from clfzoo.registry.specs import Growth, Range

_RANDOM_SPACE = {"features": Range(1, 32, log=True), "min_leaf": Range(1, 20, log=True)}
_FEW_COLUMNS = Growth(columns=0.35)  # a node looks at the logarithm of their number
_BREIMAN = "L. Breiman (2001). Random forests. Machine Learning 45(1), 5-32."

SPECS = [
    built_in(
        "decision-stump",
        "trees.stump:DecisionStumpLearner",
        "A tree with one split.",
        weka="trees.DecisionStump",
        citation="W. Iba and P. Langley (1992). Induction of one-level decision trees. "
        "Proceedings of the Ninth International Conference on Machine Learning, 233-240.",
        cost=0.0002,
        **NATIVE,
        readable=2,
    ),
    built_in(
        "j48",
        "trees.j48:J48Learner",
        "C4.5: a pruned decision tree.",
        weka="trees.J48",
        citation="J. R. Quinlan (1993). C4.5: Programs for Machine Learning. Morgan Kaufmann.",
        space={"confidence": Range(0.01, 0.5, log=True), "min_leaf": Range(1, 30, log=True)},
        cost=0.0015,
        **NATIVE,
        readable=6,
    ),
    built_in(
        "reptree",
        "trees.reptree:REPTreeLearner",
        "A tree pruned on held-out rows.",
        weka="trees.REPTree",
        citation="J. R. Quinlan (1987). Simplifying decision trees. "
        "International Journal of Man-Machine Studies 27(3), 221-234.",
        space={"min_leaf": Range(1, 30, log=True), "folds": Range(2, 6)},
        cost=0.001,
        **NATIVE,
        readable=5,
    ),
    built_in(
        "lmt",
        "trees.lmt:LMTLearner",
        "A pruned tree with a logistic regression in each leaf.",
        weka="trees.LMT",
        groups=EXPLORER,
        citation=LANDWEHR,
        space={"rounds": Range(2, 100, log=True), "min_split": Range(10, 100, log=True)},
        cost=0.04,
        growth=LOGISTIC_GROWTH,
        **NATIVE,
        readable=8,
    ),
    built_in(
        "random-tree",
        "trees.random_tree:RandomTreeLearner",
        "An unpruned tree on random columns.",
        weka="trees.RandomTree",
        citation=_BREIMAN,
        space=_RANDOM_SPACE,
        cost=0.0003,
        **NATIVE,
    ),
    built_in(
        "random-forest",
        "trees.forest:RandomForestLearner",
        "100 random trees on bootstrap samples.",
        weka="trees.RandomForest",
        citation=_BREIMAN,
        space=_RANDOM_SPACE,
        cost=0.02,
        growth=_FEW_COLUMNS,
        **NATIVE,
    ),
    built_in(
        "balanced-random-forest",
        "trees.forest:BalancedRandomForestLearner",
        "A random forest on class-balanced bootstrap samples.",
        groups=DEFAULT,
        citation="C. Chen, A. Liaw and L. Breiman (2004). Using random forest to learn imbalanced "
        "data. Technical report 666, Department of Statistics, University of California, Berkeley.",
        space=_RANDOM_SPACE,
        cost=0.015,
        growth=_FEW_COLUMNS,
        **NATIVE,
    ),
]
