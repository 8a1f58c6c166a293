"""The built-in classifiers, registered through the same hook as any plugin's."""

from clfzoo.classifiers.bayes.specs import SPECS as BAYES
from clfzoo.classifiers.functions.specs import SPECS as FUNCTIONS
from clfzoo.classifiers.lazy.specs import SPECS as LAZY
from clfzoo.classifiers.meta.specs import SPECS as META
from clfzoo.classifiers.modern.specs import SPECS as MODERN
from clfzoo.classifiers.rules.specs import SPECS as RULES
from clfzoo.classifiers.trees.specs import SPECS as TREES
from clfzoo.registry import ClassifierSpec, hookimpl


@hookimpl
def clfzoo_classifiers() -> list[ClassifierSpec]:
    return [*RULES, *TREES, *BAYES, *LAZY, *FUNCTIONS, *META, *MODERN]
