"""A single tree as text, and in Graphviz's DOT language."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clfzoo.classifiers.trees.nodes import EACH_VALUE, Trees
from clfzoo.data.dataset import Column, Schema

# DOT reads a backslash as an escape, and & as the start of an HTML entity.
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


class Branch(NamedTuple):
    """A node, and the test that leads to it."""

    node: int
    parent: int
    depth: int
    condition: str  # such as "<= 5", and empty for the root
    label: str  # a leaf's class, coverage and errors, or the column that the node tests
    is_leaf: bool


def branches(tree: Trees, schema: Schema, cuts_go_up: bool) -> Iterator[Branch]:
    """Yield the nodes in reading order. `cuts_go_up` words a numeric test as < and >=."""
    stack = [(0, 0, 0, "")]
    while stack:
        at, parent, depth, condition = stack.pop()
        node = tree.nodes[at]
        if not node.n_children:
            yield Branch(at, parent, depth, condition, _outcome(tree, at, parent, schema), True)
            continue
        column = schema.columns[node.column]
        yield Branch(at, parent, depth, condition, _printable(column.name), False)
        children = range(node.first_child, node.first_child + node.n_children)
        values = tree.nodes["value"][children.start : children.stop].tolist()
        conditions = _conditions(column, node.cut, values, cuts_go_up)
        stack += [(child, at, depth + 1, conditions.pop()) for child in reversed(children)]


def as_text(title: str, nodes: list[Branch]) -> str:
    labels = {branch.node: branch.label for branch in nodes}
    lines = [
        f"{'|   ' * (branch.depth - 1)}{labels[branch.parent]} {branch.condition}"
        + (f": {branch.label}" if branch.is_leaf else "")
        for branch in nodes[1:]
    ]
    n_leaves = sum(branch.is_leaf for branch in nodes)
    summary = f"Leaves: {n_leaves}. Nodes: {len(nodes)}. In brackets: training rows/errors."
    return "\n".join([title, "", *(lines or [f": {nodes[0].label}"]), "", summary])


def as_dot(title: str, nodes: list[Branch]) -> str:
    lines = [f"digraph {_quoted(title)} {{"]
    for branch in nodes:
        shape = ", shape=box" if branch.is_leaf else ""
        lines.append(f"  n{branch.node} [label={_quoted(branch.label)}{shape}];")
        if branch.depth:
            edge = f"n{branch.parent} -> n{branch.node}"
            lines.append(f"  {edge} [label={_quoted(branch.condition)}];")
    return "\n".join([*lines, "}"])


def _conditions(column: Column, cut: float, values: list[int], cuts_go_up: bool) -> list[str]:
    if column.values is None and cuts_go_up:
        middle = math.nextafter(cut, math.inf)
        two_sides = [f"< {middle:.15g}", f">= {middle:.15g}"]
    elif column.values is None:
        two_sides = [f"<= {cut:.15g}", f"> {cut:.15g}"]
    elif cut == EACH_VALUE:
        return [f"= {_printable(column.values[value])}" for value in values]
    else:
        value = _printable(column.values[int(cut)])
        two_sides = [f"= {value}", f"!= {value}"]
    return [*two_sides, "is missing"][: len(values)]


def _outcome(tree: Trees, at: int, parent: int, schema: Schema) -> str:
    counts = tree.counts[at]
    label = tree.counts[at if counts.any() else parent].argmax()
    coverage, errors = _amount(counts.sum()), _amount(counts.sum() - counts[label])
    name = _printable(str(schema.target.classes[label]))
    return f"{name} ({coverage})" if errors == "0" else f"{name} ({coverage}/{errors})"


def _amount(weight: float) -> str:
    return np.format_float_positional(weight, precision=2, trim="-")


def _printable(name: str) -> str:
    """Spell out line breaks and terminal controls, so that a name cannot pass for a branch."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in name)


def _quoted(text: str) -> str:
    return f'"{text.translate(_DOT_ESCAPES)}"'
