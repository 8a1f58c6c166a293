"""Neural networks for clfzoo, as the family `@deep`. JAX is imported only to fit or predict."""

from typing import Any

import clfzoo
from clfzoo import Range

_AYOADE = "Ayoade, Shahrestani and Ruan (2025), Electronics 14(13), 2583"
_PATRO = "Patro et al. (2023), BMC Bioinformatics 24, 372"

# Only `units` changes the compiled program, so it has few values.
_SPACE: dict[str, Any] = {
    "units": [16, 32, 64],
    "learning_rate": Range(3e-4, 2e-2, log=True),
    "dropout": Range(0.0, 0.5),
    "weight_decay": Range(1e-4, 0.3, log=True),
}


def _spec(
    name: str, summary: str, cost: float, citation: str = _AYOADE, **params: Any
) -> clfzoo.ClassifierSpec:
    return clfzoo.ClassifierSpec(
        name,
        "clfzoo_deep.classifier:NeuralClassifier",
        summary,
        citation=citation,
        params={"architecture": name} | params,
        family="deep",
        space=_SPACE,
        cost=cost,
    )


def _hybrid(trees: str, architecture: str) -> clfzoo.ClassifierSpec:
    summary = f"{architecture}, with the out-of-fold probabilities of {trees} as more inputs."
    return _spec(f"{trees}-{architecture}", summary, 0.3, architecture=architecture, trees=trees)


@clfzoo.hookimpl
def clfzoo_classifiers() -> list[clfzoo.ClassifierSpec]:
    return [
        _spec("dnn", "A network of three dense layers.", 0.02),
        _spec("cnn", "A network that convolves along the columns.", 0.03),
        _spec("rnn", "A plain recurrent network that reads the columns in order.", 0.05),
        _spec("lstm", "A long short-term memory that reads the columns in order.", 0.15),
        _spec("gru", "Gated recurrent units that read the columns in order.", 0.15),
        _spec("autoencoder", "Classifies a short code from which it also rebuilds the row.", 0.02),
        _spec(
            "patro-cnn",
            "A deeper CNN, with Patro's learning rate, batches and epochs.",
            0.2,
            _PATRO,
            learning_rate=1e-4,
            batch_size=8,
            epochs=80,
        ),
        _hybrid("xgboost", "cnn"),
        _hybrid("xgboost", "lstm"),
        _hybrid("random-forest", "cnn"),
        _hybrid("random-forest", "gru"),
    ]
