"""The family `@functions`."""

from clfzoo.classifiers.catalogue import WEKA, built_in

SPECS = [
    built_in(
        "logistic",
        "functions.logistic:LogisticLearner",
        "Multinomial logistic regression.",
        weka="functions.Logistic",
    ),
    built_in(
        "svm-poly",
        "functions.svm:PolySVMLearner",
        "A support vector machine with a polynomial kernel, linear by default.",
        weka="functions.SMO",
    ),
    built_in(
        "svm-rbf",
        "functions.svm:RBFSVMLearner",
        "A support vector machine with a Gaussian kernel.",
        groups=WEKA,
    ),
    built_in(
        "mlp",
        "functions.mlp:MLPLearner",
        "A neural network trained by backpropagation.",
        weka="functions.MultilayerPerceptron",
    ),
]
