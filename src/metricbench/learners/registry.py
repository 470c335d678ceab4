"""The built-in methods, as plain data: naming one imports no numeric library.

The colours are Okabe and Ito's, then Paul Tol's: both palettes are safe for colour-blind readers.
There are more methods than colours that can be told apart, so like colours get unlike markers.
"""

from dataclasses import replace
from typing import Any

from metricbench.learners.method import ROUGH_COST, Cost, Look, Method

# The class that reads each kind of distance or classifier in a model's file.
STORED_CLASSES = {
    "linear": "metricbench.neighbors.distance:LinearMap",
    "formula": "metricbench.learners.formula:Formula",
    "gower": "metricbench.neighbors.gower:GowerDistance",
    "lookup": "metricbench.learners.unsupervised.lookup:LookupDistance",
    "answer_map": "metricbench.learners.unsupervised.answer_map:AnswerMap",
    "network": "metricbench.learners.deep.distance:Network",
    "kernel": "metricbench.learners.bayes_metric.predictor:KernelPredictor",
    "kernel_regression": "metricbench.learners.bayes_metric.regression_predictor:"
    "RegressionPredictor",
    "effects": "metricbench.learners.bayes_metric.effect_distance:EffectDistance",
    "levels": "metricbench.learners.level_metric.basis:LevelMap",
    "intervals": "metricbench.learners.ord_lmnn.distance:ExpectedDistance",
    "periodic_network": "metricbench.learners.modern_nca.distance:PeriodicNetwork",
    "logistic": "metricbench.learners.external.logistic:Logistic",
    "proportional_odds": "metricbench.learners.proportional_odds:ProportionalOdds",
    "linear_regression": "metricbench.learners.external.regressors:Linear",
}
# For each kind of outcome, the method that reads no answer. The others are measured against it.
GUESSES = {"classes": "majority", "numbers": "mean", "none": "majority"}
SCIKIT_LEARN = "Pedregosa et al. (2011). Scikit-learn: machine learning in Python. JMLR 12."
WEINBERGER = (
    "Weinberger and Saul (2009). Distance metric learning for large margin nearest neighbor "
    "classification. JMLR 10."
)
RADHAKRISHNAN = (
    "Radhakrishnan, Beaglehole, Pandit and Belkin (2024). Mechanism for feature learning in neural "
    "networks and backpropagation-free machine learning models. Science 383."
)
BORIAH = (
    "Boriah, Chandola and Kumar (2008). Similarity measures for categorical data: a comparative "
    "evaluation. SDM."
)
FIXED: dict[str, Any] = {"outcomes": {"classes": {}, "numbers": {}, "none": {"votes_itself": True}}}
"""A distance that learns nothing from the outcome serves any. With none, it needs no search."""
CLASSIFIER: dict[str, Any] = {"stored_as": None, "is_distance": False, "exported": False}
NETWORK: dict[str, Any] = {
    "stored_as": "network",
    "records": ("network",),
    "reference": "Huai et al. (2019). Deep metric learning: the generalization analysis and an "
    "adaptive algorithm. IJCAI.",
    "gpu": True,
    "extra": "deep",
    "cost": Cost(seconds=1, per_column=1 / 500, megabytes=2000),
}


def _method(title: str, estimator: str, space: str | None = "search_space", **more: Any) -> Method:
    """Make an entry. `estimator` is a path within `learners`, and `space` a function beside it."""
    path = f"metricbench.learners.{estimator}"
    more = {"stored_as": "linear"} | more
    return Method(title, path, space and f"{path.partition(':')[0]}:{space}", **more)


def _for_numbers(estimator: str, space: str | None = None, **more: Any) -> Any:
    """Make the `outcomes` of a method for classes that has another estimator for numbers."""
    paths = _method("", estimator, space)
    differing = {"estimator": paths.estimator, "space": paths.space, "exported": False}
    return {"classes": {}, "numbers": differing | more}


def _unsupervised(title: str, estimator: str, stored_as: str, **more: Any) -> Method:
    """Make the entry of a distance in `learners.unsupervised`, none of which has a search."""
    usual = FIXED | {"input": "int", "takes_gaps": True, "exported": False, "stored_as": stored_as}
    more = usual | {"cost": Cost(per_column=1e-4, per_cell=3e-7, per_pair_and_question=2e-9)} | more
    return _method(title, f"unsupervised.{estimator}", None, **more)


METHODS = {
    "euclidean": _method(
        "Euclidean",
        "fixed:Euclidean",
        None,
        **FIXED,
        stored_as="formula",
        cost=Cost(per_cell=1e-7, per_pair=2e-9),
        look=Look("#666666", "s"),
    ),
    "bayes_metric": _method(
        "BayesMetric",
        "bayes_metric.estimator:BayesMetric",
        None,
        input="int",
        votes_itself=True,
        takes_gaps=True,
        outcomes=_for_numbers(
            "bayes_metric.regressor:BayesMetricRegressor",
            stored_as="kernel_regression",
            note="A Gaussian process with no search, which learns the outcome's shape. Its "
            "distance is made from the answers' effects and the predictions.",
        ),
        stored_as="kernel",
        cost=Cost(
            per_column=1e-3,
            per_cell=1e-6,
            per_row_and_class=6e-5,
            per_batch_pair=5e-7,
            floats_per_row_and_class=160,
        ),
        look=Look("#BB5566", "o"),
        note="A Gaussian-process classifier with a softmax likelihood. Its kernel is a linear plus "
        "a squared-exponential one, on standardised indicators, lines and piecewise-linear steps, "
        "with a relevance for each question. The posterior is a Gaussian approximation. The "
        "kernel's parameters have log-normal priors and are fitted to a bound on the evidence, "
        "with no search, and a temperature is fitted to leave-one-out predictions. Its distance is "
        "made from the answers' effects and the predictions. "
        "metricbench's documentation gives the formulas.",
    ),
    "level_metric": _method(
        "LevelMetric",
        "level_metric.estimator:LevelMetric",
        input="int",
        stored_as="levels",
        records=("objective",),
        cost=Cost(
            per_cell=2.5e-6, per_pair=3e-9, per_row_and_class=3e-5, floats_per_row_and_class=15
        ),
        look=Look("#004488", "D"),
    ),
    "lmnn": _method(
        "LMNN", "lmnn:LMNN", records=("objective",), look=Look("#0072B2", "^"), reference=WEINBERGER
    ),
    "lmnn_nearest": _method(
        "LMNN-nearest",
        "lmnn:LMNN",
        settings={"n_impostors": 10},
        records=("objective",),
        look=Look("#56B4E9", "<"),
        reference=WEINBERGER,
        note="LMNN on the triplets that MLadv uses: only each row's 10 nearest impostors.",
    ),
    "lmnn_early": _method(
        "LMNN, stopped early",
        "lmnn:LMNN",
        "early_space",
        settings={"n_impostors": 10},
        records=("objective",),
        look=Look("#6A3D9A", "v"),
        reference=WEINBERGER,
        note="LMNN on each row's 10 nearest impostors, with the number of steps in its search.",
    ),
    "mladv": _method(
        "MLadv",
        "mladv:MLadv",
        racing_settings={"max_iter": 30},
        records=("objective", "mladv"),
        cost=Cost(
            per_cell=8e-7,
            per_pair=4e-9,
            per_cubed_column=1e-8,
            pilots=5,
            without_racing=6,
            floats_per_squared_column=12,
        ),
        look=Look("#D55E00", "P"),
        reference="Yang, Dong, Guo and Xue (2020). Metric learning for categorical and ambiguous "
        "features: an adversarial method. ECML PKDD.",
    ),
    "ord_lmnn": _method(
        "Ord-LMNN",
        "ord_lmnn:OrdLMNN",
        racing_settings={"max_iter": 25},
        input="int",
        stored_as="intervals",
        records=("objective",),
        cost=Cost(
            seconds=0.02,
            per_cell=5e-7,
            per_pair=3e-8,
            per_cubed_column=2e-8,
            per_changed_pair=1e-7,
            grid=7,
            without_racing=3,
            floats_per_squared_column=70,
        ),
        look=Look("#009E73", ">"),
        reference="Shi, Li and Sha (2016). Metric learning for ordinal data. AAAI.",
        note="A reconstruction from an author's draft code. It assumes MLadv's triplets, a margin "
        "of 1 and fixed one-hot nominal columns, and fits the metric and thresholds together.",
    ),
    "drift": _method(
        "DRIFT",
        "drift:DRIFT",
        records=("objective",),
        look=Look("#E69F00", "d"),
        reference="Ye, Zhan, Si and Jiang (2017). Learning Mahalanobis distance metric: "
        "considering instance disturbance helps. IJCAI.",
        note="A reconstruction that no formula or code of its authors confirms. It assumes a "
        "Gaussian disturbance per triplet, MLadv's triplets, and a grid of our own.",
    ),
    "aml": _method(
        "AML",
        "aml:AML",
        records=("objective",),
        look=Look("#CC79A7", "X"),
        reference="Chen et al. (2018). Adversarial metric learning. IJCAI.",
        note="A reimplementation of its authors' program, with the exact gradient. The number of "
        "pairs and the grid are assumed.",
    ),
    "arml": _method(
        "ARML",
        "arml:ARML",
        records=("objective",),
        look=Look("#DDAA33", "p"),
        reference="Wang et al. (2020). Provably robust metric learning. NeurIPS.",
        note="A reimplementation of its authors' program. They tune nothing; the grid is ours.",
    ),
    "normal_dml": _method(
        "NormalDML", "deep.methods:NormalDML", look=Look("#332288", "<"), **NETWORK
    ),
    "dml_cons": _method("DMLCons", "deep.methods:DMLCons", look=Look("#44AA99", "h"), **NETWORK),
    "adrodml": _method(
        "ADroDML", "deep.methods:ADroDML", "adaptive_space", look=Look("#882255", "^"), **NETWORK
    ),
    "modern_nca": _method(
        "ModernNCA",
        "modern_nca.estimator:ModernNCA",
        input="int",
        stored_as="periodic_network",
        records=("objective",),
        cost=Cost(seconds=0.05, per_cell=2e-5, per_pair=1e-6),
        look=Look("#EE7733", "s"),
        reference="Ye, Yin, Zhan and Chao (2025). Revisiting nearest neighbor for tabular data: a "
        "deep tabular baseline two decades later. ICLR.",
        note="A reimplementation. It stops by a fifth of its training rows, and its soft vote is "
        "by the distance, not its square.",
    ),
    "rfm_distance": _method(
        "RFM's distance",
        "rfm.estimators:RFM",
        cost=Cost(per_pair=4e-7, floats_per_pair=9),
        look=Look("#33BBEE", "o"),
        reference=RADHAKRISHNAN,
        note="A reimplementation. Neighbours vote under the machine's metric.",
    ),
    "rfm": _method(
        "RFM",
        "rfm.estimators:RFMClassifier",
        "classifier_space",
        outcomes=_for_numbers(
            "rfm.estimators:RFMRegressor",
            "regressor_space",
            note="A reimplementation. Four folds of its training rows choose the number of "
            "updates.",
        ),
        **CLASSIFIER,
        cost=Cost(per_pair=1.2e-6, floats_per_pair=9),
        look=Look("#0077BB", "h"),
        reference=RADHAKRISHNAN,
        note="A reimplementation. Four folds of its training rows choose the number of updates, "
        "and calibrate its kernel predictor.",
    ),
    "majority": _method(
        "Majority class",
        "external.scikit_learn:DummyClassifier",
        None,
        outcomes={
            "classes": {},
            "none": {
                "title": "Guessing",
                "estimator": "metricbench.learners.unlabelled:Guessing",
                "votes_itself": True,
                "note": "",
            },
        },
        note="A guess, which gives every row the training rows' class shares.",
        input="int",
        **CLASSIFIER,
        cost=Cost(per_cell=6e-8, per_changed_pair=5e-9),
        look=Look("#000000", "X"),
    ),
    "mean": _method(
        "Mean",
        "external.scikit_learn:DummyRegressor",
        None,
        outcomes={"numbers": {}},
        input="int",
        **CLASSIFIER,
        cost=Cost(per_cell=6e-8),
        look=Look("#000000", "X"),
    ),
    "hamming": _method(
        "Hamming",
        "fixed:Hamming",
        None,
        input="int",
        stored_as="formula",
        **FIXED,
        look=Look("#BBBBBB", "D"),
    ),
    "manhattan": _method(
        "Manhattan",
        "fixed:Manhattan",
        None,
        input="int",
        stored_as="formula",
        **FIXED,
        look=Look("#888888", "d"),
    ),
    "gower": _method(
        "Gower",
        "fixed:Gower",
        None,
        **FIXED,
        input="int",
        takes_gaps=True,
        stored_as="gower",
        cost=Cost(per_cell=1e-7, per_pair_and_question=5e-10, per_changed_pair=8e-8),
        look=Look("#999933", "v"),
        reference="Gower (1971). A general coefficient of similarity and some of its properties. "
        "Biometrics 27.",
        note="A fixed distance: the mean of the differences in the questions that both rows "
        "answer, each scaled by its range.",
    ),
    "metric_embedding": _unsupervised(
        "MetricEmbedding",
        "blend:Blend",
        "answer_map",
        cost=Cost(
            per_cell=3e-6, per_pair=5e-9, per_cubed_column=7e-10, floats_per_squared_column=10
        ),
        look=Look("#DC3220", "h"),
        note="It needs no outcome. It compares rows by their answers, by what their other answers "
        "predict for each question, and by their latent classes.",
    ),
    "balanced_gower": _unsupervised(
        "Balanced Gower", "balanced_gower:BalancedGower", "gower", look=Look("#999933", "^")
    ),
    "total_variation": _unsupervised(
        "Total variation",
        "lookup:TotalVariation",
        "lookup",
        reference="Ahmad and Dey (2007). A method to compute distance between two categorical "
        "values of same attribute in unsupervised learning for categorical data set. Pattern "
        "Recognition Letters 28.",
        look=Look("#44AA99", "P"),
    ),
    "lin": _unsupervised(
        "Lin", "lookup:Lin", "lookup", reference=BORIAH, look=Look("#332288", ">")
    ),
    "iof": _unsupervised(
        "Inverse occurrence frequency",
        "lookup:IOF",
        "lookup",
        reference=BORIAH,
        look=Look("#88CCEE", "v"),
    ),
    "goodall3": _unsupervised(
        "Goodall 3", "lookup:Goodall3", "lookup", reference=BORIAH, look=Look("#AA4499", "p")
    ),
    "famd": _unsupervised(
        "FAMD",
        "famd:FAMD",
        "answer_map",
        cost=Cost(per_cell=3e-7, per_pair=5e-9, per_cubed_column=2e-10),
        look=Look("#117733", "D"),
    ),
    "latent_classes": _unsupervised(
        "Latent classes",
        "latent_classes:LatentClasses",
        "answer_map",
        cost=Cost(per_cell=5e-6, per_pair=5e-9),
        look=Look("#DDAA33", "o"),
    ),
    "mvdm": _method(
        "MVDM",
        "mvdm:MVDM",
        input="int",
        stored_as="formula",
        cost=Cost(per_cell=1.5e-7, per_pair_and_question=1.3e-9, per_changed_pair=9e-8, grid=8),
        look=Look("#AA4499", "d"),
        reference="Cost and Salzberg (1993). A weighted nearest neighbor algorithm for learning "
        "with symbolic features. Machine Learning 10.",
    ),
    "gmml": _method(
        "GMML",
        "gmml:GMML",
        look=Look("#88CCEE", "D"),
        reference="Zadeh, Hosseini and Sra (2016). Geometric mean metric learning. ICML.",
    ),
    "nca": _method(
        "NCA",
        "external.scikit_learn:NeighborhoodComponentsAnalysis",
        "nca_space",
        settings={"init": "identity"},
        cost=replace(ROUGH_COST, floats_per_pair=5),
        exported=False,
        look=Look("#CC6677", "<"),
        reference="Goldberger, Hinton, Roweis and Salakhutdinov (2005). Neighbourhood components "
        "analysis. Advances in Neural Information Processing Systems 17.",
        note="scikit-learn's, from the identity, with its number of steps in the search.",
    ),
    "metric_learn_lmnn": _method(
        "metric-learn LMNN",
        "external.metric_learn:MetricLearnLMNN",
        "lmnn_space",
        exported=False,
        reference=WEINBERGER,
        look=Look("#0072B2", "d"),
    ),
    "itml": _method(
        "ITML",
        "itml:ITML",
        exported=False,
        reference="Davis, Kulis, Jain, Sra and Dhillon (2007). Information-theoretic metric "
        "learning. ICML.",
        look=Look("#117733", "p"),
    ),
    "lfda": _method(
        "LFDA",
        "lfda:LFDA",
        exported=False,
        cost=Cost(per_pair=1e-8, per_cubed_column=2e-9, grid=8, floats_per_pair=4),
        reference="Sugiyama (2007). Dimensionality reduction of multimodal labeled data by local "
        "Fisher discriminant analysis. JMLR 8.",
        note="With a ridge on the scatter within classes, which one-hot columns make singular.",
        look=Look("#663333", "P"),
    ),
    "mlkr": _method(
        "MLKR",
        "external.metric_learn:MetricLearnMLKR",
        "mlkr_space",
        outcomes={"numbers": {}},
        exported=False,
        cost=Cost(per_pair=6e-7, grid=8, floats_per_pair=5),
        look=Look("#CC6677", "<"),
        reference="Weinberger and Tesauro (2007). Metric learning for kernel regression. AISTATS.",
        note="metric-learn's, with its start and its number of steps in the search.",
    ),
    "logistic_regression": _method(
        "Logistic regression",
        "external.scikit_learn:LogisticRegression",
        "logistic_space",
        settings={"max_iter": 1000},
        racing_settings={"solver": "whitened"},
        stored_as="logistic",
        is_distance=False,
        reference=SCIKIT_LEARN,
        exported=False,
        cost=Cost(
            seconds=0.005,
            per_cell=1e-7,
            per_gram_term=2e-10,
            per_row_and_class=2e-6,
            per_changed_pair=1e-8,
            grid=11,
            without_racing=5,
        ),
        look=Look("#663333", "s"),
        note="A model of main effects with a ridge penalty, whose strength 1/C is in the search. "
        "It takes each number, standardised, as a straight line.",
    ),
    "ridge": _method(
        "Ridge regression",
        "external.scikit_learn:Ridge",
        "ridge_space",
        outcomes={"numbers": {}},
        stored_as="linear_regression",
        is_distance=False,
        reference=SCIKIT_LEARN,
        exported=False,
        cost=Cost(seconds=0.003, per_cell=3e-8, per_gram_term=1e-10, grid=13),
        look=Look("#663333", "s"),
    ),
    "ordinal_logistic": _method(
        "Ordinal logistic regression",
        "ordinal_logistic:OrdinalLogisticRegression",
        **CLASSIFIER | {"stored_as": "proportional_odds"},
        cost=Cost(per_cell=1e-6, grid=11),
        look=Look("#EE99AA", "D"),
        reference="McCullagh (1980). Regression models for ordinal data. JRSS B 42.",
        note="A proportional-odds model of main effects, with a ridge penalty as in logistic "
        "regression, which it becomes where the classes have no order.",
    ),
    "rbf_svm": _method(
        "RBF SVM",
        "external.svm:CalibratedSVM",
        **CLASSIFIER,
        cost=Cost(seconds=0.02, per_pair=1e-7, floats_per_pair=2),
        look=Look("#225555", "p"),
        reference=SCIKIT_LEARN,
        note="Five folds of its training rows calibrate its probabilities.",
    ),
    "random_forest": _method(
        "Random forest",
        "external.scikit_learn:RandomForestClassifier",
        "forest_space",
        outcomes=_for_numbers(
            "external.scikit_learn:RandomForestRegressor", "regression_forest_space"
        ),
        settings={"n_estimators": 200},
        **CLASSIFIER,
        reference=SCIKIT_LEARN,
        look=Look("#117733", "^"),
    ),
    "catboost": _method(
        "CatBoost",
        "external.catboost:CatBoost",
        None,
        outcomes=_for_numbers("external.catboost:CatBoostRegressor"),
        input="int",
        votes_itself=True,
        **CLASSIFIER,
        extra="catboost",
        look=Look("#997700", "X"),
        reference="Prokhorenkova et al. (2018). CatBoost: unbiased boosting with categorical "
        "features. NeurIPS.",
        note="Four folds of its training rows choose the depth and the number of trees, and their "
        "models are averaged.",
    ),
    "logistic_catboost": _method(
        "Logistic + CatBoost",
        "external.averaged:LogisticAndCatBoost",
        None,
        input="int",
        votes_itself=True,
        **CLASSIFIER,
        extra="catboost",
        look=Look("#004488", "P"),
        note="The mean of logistic regression's and CatBoost's probabilities. Four folds of its "
        "training rows tune each of the two.",
    ),
}


def exported_methods() -> dict[str, Method]:
    """Give the methods whose class is a public name, by that name."""
    found: dict[str, Method] = {}
    for method in METHODS.values():
        for version in map(method.for_outcome, method.outcomes):
            if version.exported:
                served = found.get(version.class_name, version).outcomes | version.outcomes
                found[version.class_name] = replace(version, outcomes=served)
    return found


def method_at(title: str, estimator: str) -> Method:
    """Make the method that a config gives by its estimator's path. It has no search space."""
    package, *_, name = estimator.replace(":", ".").split(".")
    if package == "metricbench" and (known := exported_methods().get(name)):
        return Method(
            title,
            known.estimator,
            outcomes=known.outcomes,
            votes_itself=known.votes_itself,
            takes_gaps=known.takes_gaps,
            records=known.records,
            extra=known.extra,
            gpu=known.gpu,
            cost=known.cost,
        )
    return Method(title, estimator, **FIXED, records=("objective",), built_in=False)
