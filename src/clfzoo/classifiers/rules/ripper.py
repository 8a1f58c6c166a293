"""RIPPER's rule set for one class: Cohen (1995), "Fast effective rule induction"."""

import numpy as np

from clfzoo.arrays import Flags, Ints
from clfzoo.classifiers.rules.description_length import Coding, Coverage, Outcome
from clfzoo.classifiers.rules.growing import EMPTY_RULE, Rule, RuleGrower, covers

# Rules are added until the description is this much longer than the shortest so far.
MAX_SURPLUS_BITS = 64


def first_covering(rules: list[Rule], values: np.ndarray, rows: Ints) -> Ints:
    """The position of the first rule that covers each row, or the number of rules."""
    owners = np.full(len(rows), len(rules))
    open_positions = np.arange(len(rows))
    for position, rule in enumerate(rules):
        covered = covers(rule, values, rows[open_positions])
        owners[open_positions[covered]] = position
        open_positions = open_positions[~covered]
    return owners


class RuleSet:
    """The rules that tell one class from the other rows that no earlier class's rules cover."""

    def __init__(self, grower: RuleGrower, coding: Coding, rows: Ints, label: int) -> None:
        self.grower, self.coding, self.rows, self.label = grower, coding, rows, label
        self.is_positive = grower.labels == label
        negative, positive = self._weigh(rows)
        self.no_rules = Outcome(0.0, 0.0, positive, negative)
        self.rules: list[Rule] = []
        self._restart()

    def extend(self, *, pruning: bool) -> None:
        """Add rules for the positive rows that are left, while the description stays short."""
        grower, coding, label = self.grower, self.coding, self.label
        surplus = 0.0
        while self.is_positive[self.uncovered].any():
            if pruning:
                growing, held_out = grower.split(self.uncovered)
                rule = grower.prune(grower.grow(EMPTY_RULE, growing, label), held_out, label)
            else:
                rule = grower.grow(EMPTY_RULE, self.uncovered, label)
            covered = covers(rule, grower.values, self.uncovered)
            negative, positive = self._weigh(self.uncovered[covered])
            coverage = Coverage(len(rule), positive, negative)
            with_rule = coding.exception_bits(self.outcome.covering(positive, negative))
            cost = coding.rule_bits(len(rule)) + with_rule - coding.exception_bits(self.outcome)
            surplus = max(surplus + cost, 0.0)
            if surplus > MAX_SURPLUS_BITS or positive <= 0 or coding.is_too_wrong(coverage):
                return
            self._accept(rule, coverage, covered)

    def optimise(self) -> None:
        """Try a replacement and a revision of each rule, cover what is left, and weed the rules."""
        old_rules, values = self.rules, self.grower.values
        self._restart()
        # For each row, the first of the rules still to come that covers it, counted from the end.
        heirs = np.zeros(len(self.is_positive), dtype=np.int64)
        orphans = self.rows
        for position, rule in enumerate(old_rules):
            later = old_rules[position + 1 :]
            heirs[orphans] = len(later) - first_covering(later, values, orphans)
            self._accept(*self._best_variant(rule, later, heirs))
            orphans = self.uncovered[heirs[self.uncovered] == len(later)]
        self.extend(pruning=True)

        kept = self.coding.weed(self.outcome, reversed(self.coverages))[0][::-1]
        if not all(kept):
            self.rules = [rule for rule, keep in zip(self.rules, kept, strict=True) if keep]
            owners = first_covering(self.rules, values, self.rows)
            self.uncovered = self.rows[owners == len(self.rules)]

    def _best_variant(
        self, rule: Rule, later: list[Rule], heirs: Ints
    ) -> tuple[Rule, Coverage, Flags]:
        grower, label, rows = self.grower, self.label, self.uncovered
        covered = covers(rule, grower.values, rows)
        variants = [rule]
        if covered.any():
            growing, held_out = grower.split(rows)
            held_out = held_out[heirs[held_out] == 0]
            replacement = grower.grow(EMPTY_RULE, growing, label)
            revision = grower.grow(rule, growing[covers(rule, grower.values, growing)], label)
            for grown in (revision, replacement):
                variant = grower.prune(grown, held_out, label, by_accuracy=True)
                if variant.tobytes() != rule.tobytes():
                    variants.append(variant)
        if len(variants) == 1:
            negative, positive = self._weigh(rows[covered])
            return rule, Coverage(len(rule), positive, negative), covered

        choices = []
        slots, weights = 2 * heirs[rows] + self.is_positive[rows], grower.weights[rows]
        for variant in variants:
            if variant is not rule:
                covered = covers(variant, grower.values, rows)
            owned = np.where(covered, slots % 2 + 2 * (len(later) + 1), slots)
            tallies = np.bincount(owned, weights, 2 * (len(later) + 2)).tolist()
            own, *rest = map(Coverage, map(len, [variant, *later]), tallies[::-2], tallies[-2::-2])
            outcome = self.outcome.covering(sum(tallies[3::2]), sum(tallies[2::2]))
            _, exception_bits, saved = self.coding.weed(outcome, rest)
            bits = self.coding.rule_bits(own.size) + exception_bits - saved
            choices.append((bits, (variant, own, covered)))
        return min(choices, key=lambda choice: choice[0])[1]

    def _restart(self) -> None:
        self.rules, self.uncovered, self.outcome = [], self.rows, self.no_rules
        self.coverages: list[Coverage] = []

    def _accept(self, rule: Rule, coverage: Coverage, covered: Flags) -> None:
        self.rules.append(rule)
        self.coverages.append(coverage)
        self.outcome = self.outcome.covering(coverage.positive, coverage.negative)
        self.uncovered = self.uncovered[~covered]

    def _weigh(self, rows: Ints) -> list[float]:
        """The weight of the negative rows, and of the positive ones."""
        return np.bincount(self.is_positive[rows], self.grower.weights[rows], 2).tolist()
