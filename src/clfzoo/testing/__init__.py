"""The conformance test behind `clfzoo plugin check`, for a plugin's own test suite."""

from clfzoo.testing.checking import assert_conforms, check
from clfzoo.testing.verdicts import Verdict

__all__ = ["Verdict", "assert_conforms", "check"]
