"""Gets Arrow C++ and Parquet C++ from the Arrow project's Python wheel.

Distributions' builds link dozens of other libraries, or a newer libstdc++ than Flink's image has.
"""

import platform
import re
import zipfile
from pathlib import Path

from launcher import downloads, pypi
from launcher.layout import CACHE
from launcher.process import output_of

_VERSION = "27.0.0"
# Patterns of the wheel's files, and the folder of a usual prefix that each goes to.
_PLACES = {
    r"pyarrow/include/((?:arrow|parquet)/.*\.h)": "include",
    r"pyarrow/(lib(?:arrow|parquet)\.so\.\d+)": "lib",
    r"pyarrow-.*/((?:LICENSE|NOTICE)\.txt)": "share/licenses/arrow",
}


def prefix() -> Path:
    folder = CACHE / "arrow" / f"{_VERSION}-{platform.machine()}"
    return downloads.cached(folder, f"Arrow and Parquet C++ {_VERSION}", _download)


def _download(home: Path) -> None:
    # Only its C++ libraries are used, so one Python's wheel serves all.
    target = ["--python-version=3.11", f"--platform=manylinux_2_28_{platform.machine()}"]
    options = ["--no-deps", "--only-binary=:all:", *target]
    output_of([*pypi.pip(), "download", *options, f"pyarrow=={_VERSION}"], cwd=home.parent)
    with zipfile.ZipFile(next(home.parent.glob("*.whl"))) as wheel:
        for name in wheel.namelist():
            for pattern, folder in _PLACES.items():
                if match := re.fullmatch(pattern, name):
                    file = home / folder / match[1]
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(wheel.read(name))
    for library in list((home / "lib").iterdir()):
        library.with_suffix("").symlink_to(library.name)
