"""The hooks. clfzoo imports this module for every command, so import nothing slow here."""

import clfzoo


@clfzoo.hookimpl
def clfzoo_classifiers() -> list[clfzoo.ClassifierSpec]:
    return [
        clfzoo.ClassifierSpec(
            name="example",
            factory="clfzoo_example.classifier:ExampleClassifier",  # imported on first use
            summary="Picks the class whose mean is nearest, on standardised columns.",
            space={"sharpness": clfzoo.Range(0.1, 10.0, log=True)},  # what --tune searches
            # Declare what it takes. clfzoo adapts the data for all that it does not.
            nominal=False,
            missing=False,
            weights=True,
            multiclass=True,
        )
    ]


# The other four hooks


@clfzoo.hookimpl
def clfzoo_steps() -> list[clfzoo.StepSpec]:
    summary = "Shrinks large values with a logarithm, and keeps their sign."
    return [clfzoo.StepSpec("signed-log", "clfzoo_example.extras:SignedLog", summary)]


@clfzoo.hookimpl
def clfzoo_selectors() -> list[clfzoo.SelectorSpec]:
    summary = "Keeps the half of the columns whose class means differ most."
    return [clfzoo.SelectorSpec("top-half", "clfzoo_example.extras:top_half", summary)]


@clfzoo.hookimpl
def clfzoo_measures() -> list[clfzoo.MeasureSpec]:
    summary = "Sensitivity plus specificity, less 1."
    return [clfzoo.MeasureSpec("youden", "clfzoo_example.extras:youden", summary, title="Youden")]


@clfzoo.hookimpl
def clfzoo_datasets() -> list[clfzoo.DatasetSpec]:
    summary = "300 made-up points on two interlocking arcs."
    return [clfzoo.DatasetSpec("moons", "clfzoo_example.extras:moons", summary, target="moon")]
