"""Whether the marks and the corrected score hold, though samples chose the finalists.

Nothing is fitted. Thirty simulated classifiers give normal scores, so each one's true AUC is known.
Each keeps its own luck on a row however many rows it trains on, which is the worst case.
"""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

import clfzoo
from clfzoo.core.learner import Prediction
from clfzoo.evaluation.candidates import Candidate
from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.experiment import PLAIN, Experiment
from clfzoo.evaluation.records import DatasetRecord, Entry, FoldResult, Run
from clfzoo.registry import ClassifierRecipe, ClassifierSpec
from clfzoo.runner.schedule import Job
from clfzoo.runner.screening import Screening
from clfzoo.runner.tasks import Workload

N_RUNS, N_ROWS, N_CLASSIFIERS = 100, 12_000, 30
SHARED = 0.8  # of the variance of a classifier's noise, as among good classifiers on real tables
# The true AUCs, and the protocol.
SETTINGS = {
    "spread": (np.linspace(0.8, 0.74, N_CLASSIFIERS), {}),
    "all equal": (np.full(N_CLASSIFIERS, 0.8), {}),
    "no signal": (np.full(N_CLASSIFIERS, 0.5), {}),
    "spread, 600 test rows": (np.linspace(0.8, 0.74, N_CLASSIFIERS), {"holdout": 0.05}),
    "all equal, 600 test rows": (np.full(N_CLASSIFIERS, 0.8), {"holdout": 0.05}),
    "no signal, 600 test rows": (np.full(N_CLASSIFIERS, 0.5), {"holdout": 0.05}),
}


def simulated(dataset, aucs, protocol, seed):
    rng = np.random.default_rng(seed)
    experiment = Experiment.of({"data": ["simulated"], "seed": seed, **protocol})
    record = DatasetRecord.of(dataset, experiment)
    noise = SHARED**0.5 * rng.normal(size=N_ROWS)
    noise = noise + (1 - SHARED) ** 0.5 * rng.normal(size=(N_CLASSIFIERS, N_ROWS))
    separations = 2**0.5 * norm.ppf(aucs)
    handicaps = rng.uniform(0, 5, N_CLASSIFIERS)  # at 2,500 rows, each lacks up to a tenth

    def run_jobs(jobs):
        for job in jobs:
            number, own = int(job.entry.classifier), job.entry.dataset
            skill = separations[number]
            if own.sample_size:
                skill *= 1 - handicaps[number] * (own.sample_size**-0.5 - N_ROWS**-0.5)
            rows = own.source_rows if own.sample_size else np.arange(N_ROWS)
            scores = np.outer(noise[number, rows] + skill * own.labels, [-1, 1])
            answers = (Prediction(scores[t].argmax(1), scores[t], False) for t in own.test_rows)
            folds = {split: FoldResult(each, 0, 0, {}, ()) for split, each in enumerate(answers)}
            job.entry = replace(job.entry, folds=folds)

    workload, jobs = Workload(dataset, record.splits, seed), []
    for name in map(str, rng.permutation(N_CLASSIFIERS)):
        recipe = ClassifierRecipe(name, ClassifierSpec(name, "none:none", "", cost=0.06))
        candidate = Candidate(PLAIN, recipe, is_named=False)
        jobs.append(Job(Entry(record, PLAIN, name, ""), candidate, workload))
    screening = Screening(jobs, experiment, run_jobs, None)
    screening.narrow()
    run_jobs([job for job in jobs if job.entry.stop is None])
    screening.settle()
    return Comparison(Run(experiment, [record], [job.entry for job in jobs], {}))


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_answer_holds_after_screening(setting, monkeypatch):
    aucs, protocol = SETTINGS[setting]
    # About four fit in the final, however many splits it has.
    monkeypatch.setattr("clfzoo.runner.screening._FINAL_FORESTS", 0)
    monkeypatch.setattr("clfzoo.runner.screening._FINAL_SECONDS", 1.2 if protocol else 12)
    rng = np.random.default_rng(0)
    labels = (rng.random(N_ROWS) < 0.3).astype(int)
    dataset = clfzoo.describe(rng.normal(size=(N_ROWS, 2)), target=labels).dataset
    rows = []
    for seed in range(N_RUNS):
        comparison = simulated(dataset, aucs, protocol, seed)
        verdict = comparison.verdict(comparison.datasets[0])
        winner, truth = verdict.winner, aucs[int(verdict.best.classifier)]
        best = next(entry for entry in comparison.entries if entry.classifier == "0")
        rows.append(
            {
                "finalists": len(verdict.contest.entries),
                "best is marked": best in verdict.tied,
                "best is marked or named": best in verdict.tied
                or bool(best.stop and best.stop.could_win),
                "winner's shortfall": aucs[0] - truth,
                "bias as measured": winner.score - truth,
                "bias as corrected": winner.corrected - truth,
                "interval covers": winner.low <= truth <= winner.high,
                "beats chance": winner.beats_chance,
            }
        )
    means = {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
    print(f"\n{setting}:", ", ".join(f"{name} {value:.4f}" for name, value in means.items()))
    assert means["finalists"] < N_CLASSIFIERS / 2 and means["interval covers"] >= 0.9
    assert abs(means["bias as corrected"]) < 0.005
    assert means["best is marked or named"] >= 0.95 or aucs[0] == aucs[-1]
    assert means["beats chance"] <= 0.05 if aucs[0] == 0.5 else means["beats chance"] == 1
