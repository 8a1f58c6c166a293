from tests.plugins.installing import site  # noqa: F401
