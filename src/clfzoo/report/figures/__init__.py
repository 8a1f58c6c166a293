"""The report's figures. Each function returns a `Chart`, or None if it has nothing to show."""
