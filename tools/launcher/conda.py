"""Gets programs from conda-forge, for the suites that run only when named."""

import shutil
from pathlib import Path

from launcher.process import LauncherError, output_of


def install(package: str, prefix: Path) -> None:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        raise LauncherError(f"{package} comes from conda-forge. Install micromamba or conda.")
    options = ["--yes", "--override-channels", "--channel=conda-forge"]
    output_of([conda, "create", *options, "--prefix", prefix, package])
