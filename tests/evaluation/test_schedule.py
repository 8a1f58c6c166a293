import subprocess
import sys
from types import SimpleNamespace

from clfzoo.evaluation.candidates import candidates_of
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.records import Entry
from clfzoo.registry import Shape, resolve_classifier
from clfzoo.runner.schedule import Job, next_tasks, seconds_left


def queued(classifiers, n_rows):
    workload = SimpleNamespace(splits=range(4), shape=Shape(n_rows, n_rows // 3, 20, 20, 2))
    candidates = candidates_of(Experiment.of({"data": "pima", "classifiers": classifiers}))
    jobs = [Job(Entry(None, "plain", each.recipe.label, ""), each, workload) for each in candidates]
    for job in jobs:
        job.queue()
    return jobs


def test_the_cheapest_go_first_and_each_starts_with_one_task():
    jobs = queued("kstar,stacking-naive-bayes,random-forest,naive-bayes", 200_000)
    taken = [next_tasks(jobs, 0, 1) for _ in range(4)]
    assert [job.entry.classifier for job, _ in taken[:2]] == ["naive-bayes", "random-forest"]
    assert [splits for _, splits in taken] == [[0]] * 4


def test_a_classifier_that_will_time_out_is_expected_to_take_one_limit():
    assert seconds_left(queued("kstar", 5_000_000), 2, 60) == 30


def test_a_network_is_expected_to_suffer_from_many_categories_and_a_forest_is_not():
    plain, coded = Shape(10_000, 1_000, 40, 40, 2), Shape(10_000, 1_000, 40, 2_000, 2)
    network, forest = map(resolve_classifier, ["bagging-mlp", "random-forest"])
    assert network.estimated_seconds(coded) > 20 * network.estimated_seconds(plain)
    assert forest.estimated_seconds(coded) == forest.estimated_seconds(plain)


def test_workers_start_and_build_wekas_classifiers_without_the_slow_imports():
    code = (
        "import sys, clfzoo.api, clfzoo.runner.child, clfzoo.registry as names;"
        "[recipe.build() for recipe in names.resolve_classifiers(['@weka'])];"
        "print(*{'pandas', 'pyarrow', 'sklearn', 'scipy.special'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
