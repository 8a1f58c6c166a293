"""The family `@rules`."""

from clfzoo.classifiers.catalogue import EXPLORER, built_in
from clfzoo.registry.specs import Range

SPECS = [
    built_in(
        "zeror",
        "rules.zeror:ZeroRLearner",
        "Always answers the commonest class.",
        weka="rules.ZeroR",
        citation="I. H. Witten, E. Frank, M. A. Hall and C. J. Pal (2016). Data Mining: Practical "
        "Machine Learning Tools and Techniques, 4th edition. Morgan Kaufmann.",
        cost=0.00002,
        baseline=True,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "oner",
        "rules.oner:OneRLearner",
        "Rules on the single best column.",
        weka="rules.OneR",
        citation="R. C. Holte (1993). Very simple classification rules perform well on most "
        "commonly used datasets. Machine Learning 11, 63-91.",
        space={"min_bucket_size": Range(1, 60, log=True)},
        cost=0.0001,
        nominal=True,
        missing=True,
        weights=True,
        readable=1,
    ),
    built_in(
        "jrip",
        "rules.jrip:JRipLearner",
        "RIPPER: a short, ordered list of rules.",
        weka="rules.JRip",
        citation="W. W. Cohen (1995). Fast effective rule induction. "
        "Proceedings of the Twelfth International Conference on Machine Learning, 115-123.",
        space={
            "folds": Range(2, 6),
            "min_weight": Range(1.0, 20.0, log=True),
            "optimizations": Range(1, 5),
        },
        cost=0.008,
        nominal=True,
        missing=True,
        weights=True,
        readable=4,
    ),
    built_in(
        "part",
        "rules.part:PARTLearner",
        "An ordered list of rules, from partial C4.5 trees.",
        weka="rules.PART",
        groups=EXPLORER,
        citation="E. Frank and I. H. Witten (1998). Generating accurate rule sets without global "
        "optimization. Proceedings of the Fifteenth International Conference on Machine Learning, "
        "144-151.",
        space={"confidence": Range(0.01, 0.5, log=True), "min_leaf": Range(1, 30, log=True)},
        cost=0.003,
        quadratic=True,
        nominal=True,
        missing=True,
        weights=True,
        readable=6,
    ),
    built_in(
        "decision-table",
        "rules.decision_table:DecisionTableLearner",
        "A look-up table over a searched subset of columns.",
        weka="rules.DecisionTable",
        citation="R. Kohavi (1995). The power of decision tables. "
        "Proceedings of the Eighth European Conference on Machine Learning, 174-189.",
        space={
            "measure": ("accuracy", "rmse"),
            "patience": Range(1, 10),
            "count_every_row": (False, True),
        },
        cost=0.003,
        nominal=True,
        missing=True,
        weights=True,
        readable=7,
    ),
]
