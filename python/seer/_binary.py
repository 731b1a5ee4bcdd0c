"""Where the wheel put the binary, and where onnxruntime's wheel put its library."""

import os
from functools import cache
from importlib.metadata import files
from importlib.util import find_spec
from pathlib import Path

from seer._errors import Error


@cache
def find_binary() -> str:
    """Return this package's own binary, and never one on PATH, which may be of another version."""
    recorded = [Path(file.locate()) for file in files("seer-toolkit") or [] if file.name == "seer"]
    # pip install --target moves the scripts after it has recorded them.
    for path in (Path(__file__).parents[1] / "bin" / "seer", *recorded):
        if path.is_file():
            return os.path.normpath(path)
    raise Error("the seer binary that belongs to this package is gone; install seer-toolkit again")


def environment() -> dict[str, str]:
    """Return the binary's environment. It names this Python's onnxruntime, unless the user has named one."""
    variables = dict(os.environ)
    spec = find_spec("onnxruntime")  # an import would load the library into this process too
    if spec and spec.origin and not variables.get("SEER_ONNXRUNTIME"):
        folder = Path(spec.origin).parent / "capi"
        if any(folder.glob("libonnxruntime.*")):
            variables["SEER_ONNXRUNTIME"] = str(folder)
    return variables
