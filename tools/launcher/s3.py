"""Fetches what the tests of object storage need: an S3 server, and Flink's two plugins."""

from pathlib import Path

from launcher import conda, downloads, maven
from launcher.layout import CACHE

_SEAWEEDFS = "4.18"
# Plugins share only Flink's file system API, so those of any 2.2 serve.
_PLUGINS = "2.2.0"


def provide() -> Path:
    """A folder with server/bin/weed and plugins/*.jar."""
    folder = CACHE / "s3" / f"{_SEAWEEDFS}-{_PLUGINS}"
    return downloads.cached(folder, "SeaweedFS and Flink's S3 plugins", _download)


def _download(home: Path) -> None:
    conda.install(f"seaweedfs={_SEAWEEDFS}", home / "server")
    for name in ("hadoop", "presto"):
        maven.copy_artifact(f"org.apache.flink:flink-s3-fs-{name}:{_PLUGINS}", home / "plugins")
