"""The family `@functions`."""

from clfzoo.classifiers.catalogue import EXPLORER, LANDWEHR, LOGISTIC_GROWTH, WEKA, built_in
from clfzoo.registry import Growth, Range

SMO = (
    "J. C. Platt (1999). Fast training of support vector machines using sequential "
    "minimal optimization. In B. Schölkopf, C. J. C. Burges and A. J. Smola (editors), "
    "Advances in Kernel Methods: Support Vector Learning, 185-208. MIT Press."
)
_KERNEL_GROWTH = Growth(categories=0.4, classes=0.1)

SPECS = [
    built_in(
        "logistic",
        "functions.logistic:LogisticLearner",
        "Multinomial logistic regression.",
        weka="functions.Logistic",
        citation="S. le Cessie and J. C. van Houwelingen (1992). Ridge estimators in logistic "
        "regression. Applied Statistics 41(1), 191-201.",
        space={"ridge": Range(1e-4, 1e3, log=True)},
        cost=0.0006,
        growth=LOGISTIC_GROWTH,
        nominal=True,
        missing=True,
        weights=True,
        readable=3,
    ),
    built_in(
        "simple-logistic",
        "functions.simple_logistic:SimpleLogisticLearner",
        "Logistic regression that adds one column at a time, by LogitBoost.",
        weka="functions.SimpleLogistic",
        groups=EXPLORER,
        citation=LANDWEHR,
        space={"rounds": Range(5, 500, log=True)},
        cost=0.005,
        growth=LOGISTIC_GROWTH,
        nominal=True,
        missing=True,
        weights=True,
        readable=3,
    ),
    built_in(
        "lasso",
        "functions.lasso:LassoLearner",
        "Logistic regression that drops weak columns, by a penalty chosen on inner folds.",
        groups=("modern",),
        readable=3,
        citation="R. Tibshirani (1996). Regression shrinkage and selection via the lasso. Journal "
        "of the Royal Statistical Society, Series B 58(1), 267-288.",
        cost=0.5,
        growth=LOGISTIC_GROWTH,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "elastic-net",
        "functions.lasso:ElasticNetLearner",
        "As lasso, but keeps correlated columns together.",
        groups=("modern",),
        readable=3,
        citation="H. Zou and T. Hastie (2005). Regularization and variable selection via the "
        "elastic net. Journal of the Royal Statistical Society, Series B 67(2), 301-320.",
        space={"l1_ratio": Range(0.05, 0.95)},
        cost=0.5,
        growth=LOGISTIC_GROWTH,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "svm-poly",
        "functions.svm:PolySVMLearner",
        "A support vector machine with a polynomial kernel, linear by default.",
        weka="functions.SMO",
        citation=SMO,
        space={"C": Range(0.01, 100.0, log=True), "degree": (1, 2, 3)},
        cost=0.003,
        growth=_KERNEL_GROWTH,
        quadratic=True,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "svm-rbf",
        "functions.svm:RBFSVMLearner",
        "A support vector machine with a Gaussian kernel.",
        weka="functions.SMO",
        groups=WEKA,
        citation=SMO,
        space={"C": Range(0.1, 1000.0, log=True), "gamma": Range(0.001, 10.0, log=True)},
        cost=0.003,
        growth=_KERNEL_GROWTH,
        quadratic=True,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "svm-puk",
        "functions.svm:PukSVMLearner",
        "A support vector machine with the Pearson VII kernel.",
        weka="functions.SMO",
        groups=(),
        citation="B. Üstün, W. J. Melssen and L. M. C. Buydens (2006). Facilitating the "
        "application of support vector regression by using a universal Pearson VII function based "
        "kernel. Chemometrics and Intelligent Laboratory Systems 81, 29-40.",
        space={
            "C": Range(0.1, 1000.0, log=True),
            "sigma": Range(0.2, 20.0, log=True),
            "omega": (0.5, 1.0, 4.0),
        },
        cost=0.004,
        growth=_KERNEL_GROWTH,
        quadratic=True,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "svm-normalized-poly",
        "functions.svm:NormalizedPolySVMLearner",
        "A support vector machine with a normalised polynomial kernel.",
        weka="functions.SMO",
        groups=(),
        citation=SMO,
        space={"C": Range(0.1, 1000.0, log=True), "degree": (1, 2, 3, 5)},
        cost=0.003,
        growth=_KERNEL_GROWTH,
        quadratic=True,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "sgd",
        "functions.sgd:SGDLearner",
        "A linear SVM or logistic regression, by stochastic gradient descent.",
        weka="functions.SGD",
        groups=EXPLORER,
        readable=4,
        citation="T. Zhang (2004). Solving large scale linear prediction problems using stochastic "
        "gradient descent algorithms. Proceedings of the Twenty-First International Conference on "
        "Machine Learning.",
        space={
            "learning_rate": Range(0.001, 0.1, log=True),
            "penalty": Range(1e-4, 10.0, log=True),
        },
        cost=0.005,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "voted-perceptron",
        "functions.voted_perceptron:VotedPerceptronLearner",
        "Perceptrons that vote, each for as long as it made no mistake.",
        weka="functions.VotedPerceptron",
        groups=EXPLORER,
        citation="Y. Freund and R. E. Schapire (1998). Large margin classification using the "
        "perceptron algorithm. Proceedings of the Eleventh Annual Conference on Computational "
        "Learning Theory, 209-217.",
        space={"epochs": Range(1, 20, log=True), "degree": (1, 2, 3)},
        cost=0.0005,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "mlp",
        "functions.mlp:MLPLearner",
        "A neural network trained by backpropagation.",
        weka="functions.MultilayerPerceptron",
        citation="D. E. Rumelhart, G. E. Hinton and R. J. Williams (1986). Learning "
        "representations by back-propagating errors. Nature 323(6088), 533-536.",
        space={
            "hidden": Range(2, 32, log=True),
            "learning_rate": Range(0.01, 0.5, log=True),
            "momentum": Range(0.0, 0.9),
            "epochs": Range(20, 500, log=True),
        },
        cost=0.05,
        growth=Growth(columns=1.5, categories=1, classes=0.2),
        nominal=True,
        missing=True,
        weights=True,
    ),
]
