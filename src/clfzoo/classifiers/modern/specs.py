"""The family `@modern`: `auto`, and the members that were made for it."""

from clfzoo.classifiers.catalogue import LIGHTGBM, LOGISTIC_GROWTH, NATIVE, built_in
from clfzoo.registry import Growth, Range

SPECS = [
    built_in(
        "auto",
        "modern.auto:AutoLearner",
        "A calibrated, weighted average of strong and unlike classifiers.",
        citation="R. Caruana, A. Niculescu-Mizil, G. Crew and A. Ksikes (2004). Ensemble selection "
        "from libraries of models. Proceedings of the Twenty-First International Conference on "
        "Machine Learning.",
        space={"effort": (0.5, 1, 2)},
        cost=0.15,
        growth=Growth(columns=0.7, classes=0.8),
        **NATIVE,
    ),
    built_in(
        "network",
        "modern.network:NetworkLearner",
        "A small neural network, with dropout and early stopping.",
        citation="N. Srivastava, G. Hinton, A. Krizhevsky, I. Sutskever and R. Salakhutdinov "
        "(2014). Dropout: a simple way to prevent neural networks from overfitting. Journal of "
        "Machine Learning Research 15, 1929-1958.",
        space={
            "learning_rate": Range(0.001, 0.02, log=True),
            "weight_decay": Range(0.01, 1.0, log=True),
            "dropout": Range(0.0, 0.5),
        },
        cost=0.03,
        growth=Growth(columns=0.5, classes=0.2),
        **NATIVE,
    ),
    built_in(
        "boosted-trees",
        "modern.boosted_trees:BoostedTreesLearner",
        "LightGBM, with small trees and early stopping.",
        citation=LIGHTGBM,
        space={
            "learning_rate": Range(0.02, 0.3, log=True),
            "leaves": Range(3, 64, log=True),
            "random_cuts": (True, False),
        },
        cost=0.06,
        growth=Growth(columns=0.7, classes=1.1),
        **NATIVE,
    ),
    built_in(
        "additive",
        "modern.additive:AdditiveLearner",
        "Logistic regression with a smooth curve for each number.",
        citation="T. Hastie and R. Tibshirani (1986). Generalized additive models. Statistical "
        "Science 1(3), 297-310.",
        space={"curves": Range(0, 8), "adaptation": Range(0.0, 0.95)},
        cost=0.04,
        growth=LOGISTIC_GROWTH,
        **NATIVE,
    ),
    built_in(
        "extra-trees",
        "trees.forest:ExtraTreesLearner",
        "100 trees that cut each number at random.",
        family="modern",
        citation="P. Geurts, D. Ernst and L. Wehenkel (2006). Extremely randomized trees. Machine "
        "Learning 63(1), 3-42.",
        space={"features": Range(1, 32, log=True), "min_leaf": Range(1, 20, log=True)},
        cost=0.04,
        growth=Growth(columns=0.5),
        **NATIVE,
    ),
    built_in(
        "rotation-forest",
        "modern.rotation_forest:RotationForestLearner",
        "Trees that each see another rotation of the columns.",
        citation="J. J. Rodríguez, L. I. Kuncheva and C. J. Alonso (2006). Rotation forest: a new "
        "classifier ensemble method. IEEE Transactions on Pattern Analysis and Machine "
        "Intelligence 28(10), 1619-1630.",
        space={"rounds": Range(10, 100, log=True), "group_size": Range(2, 6)},
        cost=0.04,
        growth=Growth(categories=1.0),
        **NATIVE,
    ),
]
