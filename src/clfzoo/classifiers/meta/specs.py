"""The family `@meta`."""

SPECS: list = []
