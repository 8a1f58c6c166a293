"""The family `@rules`."""

from clfzoo.classifiers.catalogue import built_in

SPECS = [
    built_in(
        "zeror",
        "rules.zeror:ZeroRLearner",
        "Always answers the commonest class.",
        weka="rules.ZeroR",
    ),
    built_in(
        "oner",
        "rules.oner:OneRLearner",
        "Rules on the single best column.",
        weka="rules.OneR",
    ),
    built_in(
        "jrip",
        "rules.jrip:JRipLearner",
        "RIPPER: a short, ordered list of rules.",
        weka="rules.JRip",
    ),
    built_in(
        "decision-table",
        "rules.decision_table:DecisionTableLearner",
        "A look-up table over a searched subset of columns.",
        weka="rules.DecisionTable",
    ),
]
