"""The family `@meta`: the wrappers, and ensembles from libraries."""

from dataclasses import replace

from clfzoo.classifiers.catalogue import DEFAULT, EXPLORER, LIGHTGBM, STUDY, WEKA, built_in
from clfzoo.registry import ClassifierSpec, Growth, Range

_ISMAIL = (
    "L. Ismail, H. Materwala, M. Tayefi, P. Ngo and A. P. Karduck (2021). Type 2 diabetes"
    " with artificial intelligence machine learning: methods and evaluation. Archives of "
    "Computational Methods in Engineering, doi:10.1007/s11831-021-09582-x."
)
_NOMAN = (
    "M. Noman, M. Hanif, A. Hameed, M. Babar and B. Qureshi (2025). Machine "
    "learning-driven Diabetes Health Tracer (DHT): optimizing prognosis using RaSK_GraDe "
    "and RaSK_GraDeL models. PLOS One, doi:10.1371/journal.pone.0327661."
)
_RASK = "random-forest+calibrated-svm-poly+knn:k=5+gradient-boosting+cart"
_GRADIENT_SPACE = {
    "n_estimators": Range(30, 400, log=True),
    "learning_rate": Range(0.01, 0.3, log=True),
    "subsample": Range(0.5, 1.0),
}

BAGGING = built_in(
    "bagging",
    "meta.bagging:BaggingLearner",
    "Averages {} over 10 bootstrap samples.",
    weka="meta.Bagging",
    citation="L. Breiman (1996). Bagging predictors. Machine Learning 24(2), 123-140.",
    space={"rounds": Range(10, 50), "bag_share": Range(0.5, 1.0)},
    wrapper=True,
    cost=0,
    fits=10,
)
BOOSTING = built_in(
    "boosting",
    "meta.boosting:BoostingLearner",
    "AdaBoost.M1: 10 reweighted rounds of {}.",
    weka="meta.AdaBoostM1",
    citation="Y. Freund and R. E. Schapire (1996). Experiments with a new boosting algorithm. "
    "Proceedings of the Thirteenth International Conference on Machine Learning, 148-156.",
    space={"rounds": Range(5, 100, log=True)},
    wrapper=True,
    cost=0,
    fits=10,
)
STACKING = built_in(
    "stacking",
    "meta.stacking:StackingLearner",
    "Lets {} combine J48, naive Bayes, logistic and 5-NN.",
    weka="meta.Stacking",
    citation="D. H. Wolpert (1992). Stacked generalization. Neural Networks 5, 241-259.",
    wrapper=True,
    cost=0.0015,
    growth=Growth(categories=0.2, classes=1),
    stacks=4,
    quadratic=True,
)
KMEANS = built_in(
    "kmeans",
    "meta.kmeans:KMeansFilteredLearner",
    "Fits {} to the rows that k-means puts with their class.",
    citation=_ISMAIL,
    wrapper=True,
    cost=0.002,
    growth=Growth(categories=0.4),
)
THRESHOLD = built_in(
    "threshold",
    "meta.threshold:ThresholdLearner",
    "Moves the decision threshold of {}, for a measure, a sensitivity or a specificity.",
    citation="V. S. Sheng and C. X. Ling (2006). Thresholding for making classifiers "
    "cost-sensitive. Proceedings of the 21st National Conference on Artificial "
    "Intelligence, 476-481.",
    wrapper=True,
    wraps_steps=True,
    cost=0,
    fits=6,
)
CALIBRATED = built_in(
    "calibrated",
    "meta.stacking:CalibratedLearner",
    "Turns the scores of {} into probabilities.",
    citation="J. C. Platt (1999). Probabilistic outputs for support vector machines and "
    "comparisons to regularized likelihood methods. In Advances in Large Margin "
    "Classifiers, 61-74. MIT Press.",
    wrapper=True,
    cost=0,
    fits=6,
)

# Those that wrap any classifier X, and have no preset around a particular one.
_PREFIXES = [
    built_in(
        "random-committee",
        "meta.committees:RandomCommitteeLearner",
        "Averages X over 10 seeds.",
        weka="meta.RandomCommittee",
        groups=EXPLORER,
        citation="T. G. Dietterich (2000). Ensemble methods in machine learning. Multiple "
        "Classifier Systems, Lecture Notes in Computer Science 1857, 1-15.",
        space={"rounds": Range(10, 100, log=True)},
        wrapper=True,
        cost=0,
        fits=10,
    ),
    built_in(
        "random-subspace",
        "meta.committees:RandomSubspaceLearner",
        "Averages X over 10 random halves of the columns.",
        weka="meta.RandomSubSpace",
        groups=EXPLORER,
        citation="T. K. Ho (1998). The random subspace method for constructing decision forests. "
        "IEEE Transactions on Pattern Analysis and Machine Intelligence 20(8), 832-844.",
        space={"rounds": Range(10, 50), "size": Range(0.2, 0.9)},
        wrapper=True,
        cost=0,
        fits=10,
    ),
    built_in(
        "multiclass",
        "meta.multiclass:MulticlassLearner",
        "Fits X to each class against the rest, to each pair, or to output codes.",
        weka="meta.MultiClassClassifier",
        groups=EXPLORER,
        citation="E. L. Allwein, R. E. Schapire and Y. Singer (2000). Reducing multiclass to "
        "binary: a unifying approach for margin classifiers. Journal of Machine Learning "
        "Research 1, 113-141.",
        space={"method": ("one-vs-rest", "pairs", "random-codes")},
        wrapper=True,
        cost=0,
        fits=3,
    ),
    built_in(
        "cost-sensitive",
        "meta.costs:CostSensitiveLearner",
        "Makes X mind the costs of its errors.",
        weka="meta.CostSensitiveClassifier",
        groups=(),
        citation="C. Elkan (2001). The foundations of cost-sensitive learning. Proceedings of the "
        "Seventeenth International Joint Conference on Artificial Intelligence, 973-978.",
        wrapper=True,
        cost=0,
    ),
    built_in(
        "grid-search",
        "meta.choosing:GridSearchLearner",
        "Chooses parameters of X from your grid, by the error on inner folds.",
        weka="meta.CVParameterSelection",
        groups=EXPLORER,
        citation="R. Kohavi and G. H. John (1995). Automatic parameter selection by minimizing "
        "estimated error. Proceedings of the Twelfth International Conference on Machine "
        "Learning, 304-312.",
        wrapper=True,
        cost=0,
        fits=50,
    ),
    # These two build steps, and so live with them.
    ClassifierSpec(
        "filtered",
        "clfzoo.steps.chaining:FilteredLearner",
        "Runs steps of its own before X.",
        weka=("weka.classifiers.meta.FilteredClassifier",),
        family="meta",
        groups=EXPLORER,
        citation="I. H. Witten, E. Frank, M. A. Hall and C. J. Pal (2016). Data Mining: Practical "
        "Machine Learning Tools and Techniques, 4th edition. Morgan Kaufmann.",
        wrapper=True,
        cost=0.001,
    ),
    ClassifierSpec(
        "selected",
        "clfzoo.steps.chaining:SelectedLearner",
        "Selects columns, or takes principal components, before X.",
        weka=("weka.classifiers.meta.AttributeSelectedClassifier",),
        family="meta",
        groups=EXPLORER,
        citation="R. Kohavi and G. H. John (1997). Wrappers for feature subset selection. "
        "Artificial Intelligence 97(1-2), 273-324.",
        space={"patience": Range(1, 10)},
        wrapper=True,
        cost=0.002,
    ),
]
_PANELS = [
    built_in(
        "voting",
        "meta.voting:VotingLearner",
        "Combines the probabilities of J48, naive Bayes and logistic, or of your members.",
        weka="meta.Vote",
        groups=EXPLORER,
        citation="J. Kittler, M. Hatef, R. P. W. Duin and J. Matas (1998). On combining "
        "classifiers. IEEE Transactions on Pattern Analysis and Machine Intelligence 20(3), "
        "226-239.",
        space={"rule": ("mean", "product", "min", "max", "median")},
        cost=0.002,
    ),
    built_in(
        "best-of",
        "meta.choosing:BestOfLearner",
        "The best of J48, naive Bayes and logistic, or of your members, on inner folds.",
        weka="meta.MultiScheme",
        groups=EXPLORER,
        citation="C. Schaffer (1993). Selecting a classification method by cross-validation. "
        "Machine Learning 13(1), 135-143.",
        space={"folds": (3, 5, 10)},
        cost=0.008,
        fits=6,
    ),
]


def _around(wrapper: ClassifierSpec, base: str, groups: tuple[str, ...]) -> ClassifierSpec:
    name = base.partition(":")[0]
    summary = wrapper.summary.format("5-NN" if name == "knn" else name)
    return replace(
        wrapper,
        name=f"{wrapper.name}-{name}",
        summary=summary,
        base=base,
        groups=groups,
        weka=(),
    )


SPECS = [
    *(
        _around(wrapper, base, WEKA)
        for wrapper in (BAGGING, BOOSTING, STACKING)
        for base in ("j48", "naive-bayes", "logistic", "knn:k=5", "random-forest")
    ),
    *(_around(KMEANS, base, STUDY) for base in ("logistic", "j48", "svm-poly")),
    built_in(
        "logit-boost",
        "meta.logit_boost:LogitBoostLearner",
        "Additive logistic regression: 10 rounds of regression stumps.",
        weka="meta.LogitBoost",
        groups=EXPLORER,
        citation="J. Friedman, T. Hastie and R. Tibshirani (2000). Additive logistic regression: a "
        "statistical view of boosting. Annals of Statistics 28(2), 337-407.",
        space={"rounds": Range(10, 200, log=True), "shrinkage": Range(0.05, 1.0, log=True)},
        cost=0.002,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "iterative",
        "meta.iterative:IterativeLearner",
        "Chooses the number of rounds of X on inner folds.",
        weka="meta.IterativeClassifierOptimizer",
        groups=EXPLORER,
        citation="M. Stone (1974). Cross-validatory choice and assessment of statistical "
        "predictions. Journal of the Royal Statistical Society, Series B 36(2), 111-147.",
        space={"measure": ("rmse", "accuracy", "roc_auc")},
        wrapper=True,
        cost=0,
        fits=11,
    ),
    built_in(
        "via-regression",
        "meta.via_regression:ViaRegressionLearner",
        "An M5' model tree for each class's 0/1 indicator.",
        weka="meta.ClassificationViaRegression",
        groups=EXPLORER,
        citation="E. Frank, Y. Wang, S. Inglis, G. Holmes and I. H. Witten (1998). Using model "
        "trees for classification. Machine Learning 32(1), 63-76.",
        space={"base": ("m5p", "m5p:min_split=16", "m5p:min_split=64", "linear-regression")},
        cost=0.003,
        nominal=True,
        missing=True,
        weights=True,
    ),
    built_in(
        "xgboost",
        "meta.xgboost:XGBoostLearner",
        "Gradient-boosted trees, from XGBoost.",
        groups=DEFAULT,
        citation="T. Chen and C. Guestrin (2016). XGBoost: a scalable tree boosting system. "
        "Proceedings of the 22nd ACM SIGKDD International Conference on Knowledge Discovery "
        "and Data Mining, 785-794.",
        space=_GRADIENT_SPACE
        | {"max_depth": Range(2, 10), "min_child_weight": Range(0.5, 20.0, log=True)},
        cost=0.008,
        growth=Growth(categories=0.35, classes=1.1),
    ),
    built_in(
        "lightgbm",
        "meta.lightgbm:LightGBMLearner",
        "Gradient-boosted trees, from LightGBM.",
        groups=DEFAULT,
        citation=LIGHTGBM,
        space=_GRADIENT_SPACE
        | {"num_leaves": Range(4, 128, log=True), "min_child_samples": Range(5, 100, log=True)},
        cost=0.008,
        growth=Growth(classes=1.1),
    ),
    ClassifierSpec(
        "cart",
        "sklearn.tree:DecisionTreeClassifier",
        "CART: an unpruned binary tree, from scikit-learn.",
        family="trees",
        citation="L. Breiman, J. Friedman, R. Olshen and C. Stone (1984). Classification and "
        "Regression Trees. Wadsworth.",
        space={"max_depth": Range(2, 30, log=True), "min_samples_leaf": Range(1, 50, log=True)},
        cost=0.005,
    ),
    ClassifierSpec(
        "adaboost",
        "sklearn.ensemble:AdaBoostClassifier",
        "50 boosted stumps (SAMME), from scikit-learn.",
        family="meta",
        citation="J. Zhu, H. Zou, S. Rosset and T. Hastie (2009). Multi-class AdaBoost. "
        "Statistics and Its Interface 2(3), 349-360.",
        space={
            "n_estimators": Range(20, 300, log=True),
            "learning_rate": Range(0.05, 1.5, log=True),
        },
    ),
    ClassifierSpec(
        "gradient-boosting",
        "sklearn.ensemble:GradientBoostingClassifier",
        "100 gradient-boosted trees, from scikit-learn.",
        family="meta",
        citation="J. H. Friedman (2001). Greedy function approximation: a gradient boosting "
        "machine. Annals of Statistics 29(5), 1189-1232.",
        space=_GRADIENT_SPACE | {"max_depth": Range(1, 6)},
    ),
    *_PANELS,
    *_PREFIXES,
    built_in(
        "rask-grade",
        "meta.voting:VotingLearner",
        "A soft vote of a forest, an SVM, 5-NN, gradient boosting and CART.",
        params={"members": _RASK},
        citation=_NOMAN,
        cost=0.15,
        quadratic=True,
    ),
    built_in(
        "rask-gradel",
        "meta.stacking:StackingLearner",
        "The members of rask-grade, stacked under logistic.",
        params={"members": _RASK},
        citation=_NOMAN,
        cost=0.8,
        quadratic=True,
    ),
    *(
        replace(wrapper, summary=wrapper.summary.format("X"), groups=EXPLORER * len(wrapper.weka))
        for wrapper in (BAGGING, BOOSTING, STACKING, KMEANS, THRESHOLD, CALIBRATED)
    ),
]
