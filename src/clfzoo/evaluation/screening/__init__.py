"""On a large table, growing samples decide which classifiers run on all rows.

Every decision here follows from sizes and scores, and none from the clock.
"""
