"""``python -m jmt.evaluate``, the same command as ``jmt evaluate``."""

import os
import sys
from importlib.metadata import distributions
from pathlib import Path

_CHECKOUT_ENVIRONMENT = Path(__file__).resolve().parents[1] / ".venv"


def _enter_checkout_environment() -> None:
    """In a checkout, a Python that lacks the project hands over to the one that run.sh set up."""
    python = _CHECKOUT_ENVIRONMENT / "bin" / "python"
    is_installed = any(distributions(name="joint-many-task"))
    if not is_installed and python.exists() and Path(sys.prefix) != _CHECKOUT_ENVIRONMENT:
        os.execv(python, [str(python), "-m", "jmt.evaluate", *sys.argv[1:]])


if __name__ == "__main__":
    _enter_checkout_environment()
    from jmt.cli.main import main

    main(["evaluate", *sys.argv[1:]])
