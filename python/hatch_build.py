"""Builds the Go binary into the wheel, as a script that pip puts on PATH."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.config import BuilderConfig
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


class GoBuildHook(BuildHookInterface[BuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("go"):
            raise RuntimeError(
                "building seer-toolkit needs Go and a C compiler; a wheel from `make wheel` needs neither"
            )
        self._scratch = tempfile.TemporaryDirectory(prefix="seer-wheel-")
        binary, licenses = Path(self._scratch.name, "seer"), Path(self._scratch.name, "licenses")
        linker_flags = f"-s -w -X main.version={self.metadata.version}"
        for command in (
            ["go", "build", "-ldflags", linker_flags, "-o", str(binary), "./cmd/seer"],
            ["bash", "scripts/go-licenses.sh", str(licenses)],
        ):
            subprocess.run(command, cwd=self.root, env={**os.environ, "CGO_ENABLED": "1"}, check=True)
        build_data["shared_scripts"][str(binary)] = "seer"
        build_data["extra_metadata"][str(licenses)] = "licenses"
        # The binary needs this platform's C library, and no particular Python.
        build_data.update(pure_python=False, tag=f"py3-none-{next(iter(platform_tags()))}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
