"""Optional dependencies. Under ``run.sh`` they are installed when they are first needed."""

import importlib
import os
import subprocess
from importlib.util import find_spec

from jmt.errors import UserError

_MODULES = {
    "serve": ("fastapi", "uvicorn"),
    "transformer": ("transformers",),
    "vectors": ("gensim",),
    "statistics": ("sklearn", "scipy"),
    "games": ("gymnasium", "minigrid", "ale_py"),
}


def require_extra(extra: str) -> None:
    if not _is_installed(extra) and (script := os.environ.get("JMT_RUN_SCRIPT")):
        subprocess.run(["bash", script, "install", extra], check=False)
        importlib.invalidate_caches()
    if not _is_installed(extra):
        how = f"pip install 'PATH[{extra}]', where PATH is jmt's checkout or wheel"
        raise UserError(f"this needs the extra '{extra}': {how}")


def _is_installed(extra: str) -> bool:
    return all(map(find_spec, _MODULES[extra]))
