"""The family `@bayes`."""

from clfzoo.classifiers.catalogue import built_in

SPECS = [
    built_in(
        "naive-bayes",
        "bayes.naive_bayes:NaiveBayesLearner",
        "Treats the columns as independent within each class.",
        weka="bayes.NaiveBayes",
    ),
    built_in(
        "bayes-net",
        "bayes.bayes_net:BayesNetLearner",
        "A Bayesian network, found by K2 over discretised columns.",
        weka="bayes.BayesNet",
    ),
]
