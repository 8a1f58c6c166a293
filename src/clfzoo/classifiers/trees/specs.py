"""The family `@trees`."""

from clfzoo.classifiers.catalogue import DEFAULT, built_in

SPECS = [
    built_in(
        "decision-stump",
        "trees.stump:DecisionStumpLearner",
        "A tree with one split.",
        weka="trees.DecisionStump",
    ),
    built_in(
        "j48",
        "trees.j48:J48Learner",
        "C4.5: a pruned decision tree.",
        weka="trees.J48",
    ),
    built_in(
        "reptree",
        "trees.reptree:REPTreeLearner",
        "A tree pruned on held-out rows.",
        weka="trees.REPTree",
    ),
    built_in(
        "random-tree",
        "trees.random_tree:RandomTreeLearner",
        "An unpruned tree on random columns.",
        weka="trees.RandomTree",
    ),
    built_in(
        "random-forest",
        "trees.forest:RandomForestLearner",
        "100 random trees on bootstrap samples.",
        weka="trees.RandomForest",
    ),
    built_in(
        "balanced-random-forest",
        "trees.forest:BalancedRandomForestLearner",
        "A random forest on class-balanced bootstrap samples.",
        groups=DEFAULT,
    ),
]
