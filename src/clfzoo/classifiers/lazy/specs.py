"""The family `@lazy`."""

from clfzoo.classifiers.catalogue import EXPLORER, built_in
from clfzoo.registry import Range

SPECS = [
    built_in(
        "knn",
        "lazy.knn:KNNLearner",
        "Nearest neighbours, with k chosen by leave-one-out.",
        weka="lazy.IBk",
        citation="D. Aha, D. Kibler and M. Albert (1991). Instance-based learning algorithms. "
        "Machine Learning 6, 37-66.",
        space={"k": Range(1, 50, log=True), "weighting": ("none", "inverse", "similarity")},
        cost=0.003,
        quadratic=True,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "kstar",
        "lazy.kstar:KStarLearner",
        "Nearest neighbours under an entropic distance.",
        weka="lazy.KStar",
        citation="J. G. Cleary and L. E. Trigg (1995). K*: an instance-based learner using an "
        "entropic distance measure. Proceedings of the Twelfth International Conference on "
        "Machine Learning, 108-114.",
        space={"blend": Range(1.0, 90.0)},
        cost=0.004,
        quadratic=True,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "lwl",
        "lazy.lwl:LWLLearner",
        "Fits a classifier anew for each row, weighting the rows near it the most.",
        weka="lazy.LWL",
        groups=EXPLORER,
        citation="E. Frank, M. Hall and B. Pfahringer (2003). Locally weighted naive Bayes. "
        "Proceedings of the Nineteenth Conference on Uncertainty in Artificial Intelligence, "
        "249-256.",
        space={"k": Range(10, 300, log=True), "weighting": ("linear", "tricube", "gaussian")},
        wrapper=True,
        base="decision-stump",
        cost=0.001,
        fits=100,
        quadratic=True,
        nominal=True,
        missing=True,
        weights=True,
    ),
]
