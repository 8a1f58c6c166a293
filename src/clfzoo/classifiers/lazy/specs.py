"""The family `@lazy`."""

from clfzoo.classifiers.catalogue import built_in

SPECS = [
    built_in(
        "knn",
        "lazy.knn:KNNLearner",
        "Nearest neighbours, with k chosen by leave-one-out.",
        weka="lazy.IBk",
    ),
    built_in(
        "kstar",
        "lazy.kstar:KStarLearner",
        "Nearest neighbours under an entropic distance.",
        weka="lazy.KStar",
    ),
]
