"""Assembles a stock Flink distribution from what the Flink project publishes to registries.

PyPI's apache-flink-libraries has the jars and apache-flink the scripts and settings. The SQL
client also needs the gateway's jar, which only Maven's repository has.
"""

import os
import re
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path

from launcher import downloads, maven, pypi
from launcher.freshness import exclusive
from launcher.layout import BUILD, CACHE, FLINK_HOME, IS_CHECKOUT, JAVA
from launcher.process import output_of, run_visibly

_OTHER_RELEASES = ("1.20.5", "2.2.0", "2.3.0")
_FOLDERS = ("bin", "conf", "lib", "licenses", "log", "opt", "plugins")


def provide() -> None:
    if (FLINK_HOME / "lib" / f"flink-dist-{version()}.jar").is_file():
        return
    cached = cached_home()
    partial = FLINK_HOME.with_suffix(".partial")
    for stale in (partial, FLINK_HOME):
        shutil.rmtree(stale, ignore_errors=True)
    shutil.copytree(cached, partial, copy_function=_link_or_copy)
    maven.copy_artifact(f"org.apache.flink:flink-sql-gateway:{version()}", partial / "opt")
    partial.rename(FLINK_HOME)


def default_home() -> Path:
    """A plain Flink for the launcher's commands."""
    if not IS_CHECKOUT:
        return cached_home()
    with exclusive(BUILD):
        provide()
    return FLINK_HOME


def cached_home(release: str = "") -> Path:
    """The distribution that all checkouts copy, or that of another release."""
    cached = CACHE / "flink" / (release or version())
    return downloads.cached(cached, f"Flink {cached.name} (320 MB)", _download)


def class_path(home: Path = FLINK_HOME) -> list[Path]:
    """In the order of Flink's own scripts: by name, flink-dist last."""
    jars = (home / "lib").rglob("*.jar")
    return sorted(jars, key=lambda jar: (jar.name.startswith("flink-dist"), jar.name))


def jvm_options(home: Path = FLINK_HOME) -> list[str]:
    """The packages that the distribution opens to Flink."""
    return re.findall(r"--add-(?:opens|exports)=[^\s'\"]+", settings(home))


def settings(home: Path) -> str:
    """The text of its options, without comments. Flink 1 prefers the file of the older form."""
    file = home / "conf" / "flink-conf.yaml"
    if not (file.is_file() and any(home.glob("lib/flink-dist-1.*"))):
        file = file.with_name("config.yaml")
    lines = file.read_text(errors="replace").splitlines() if file.is_file() else []
    return "\n".join(line for line in lines if not line.lstrip().startswith("#"))


def version() -> str:
    return str(re.findall(r"<flink\.version>(.+?)<", (JAVA / "pom.xml").read_text())[0])


def releases() -> list[str]:
    """Those that are tested, from the oldest."""
    return sorted({*_OTHER_RELEASES, version()})


def lines_of(versions: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(".".join(version.split(".")[:2]) for version in versions))


def _download(home: Path) -> None:
    work, pip = home.parent, pypi.pip()
    run_visibly([*pip, "wheel", "--no-deps", f"apache-flink-libraries=={home.name}"], cwd=work)
    # Only its shell scripts are used, so one platform's wheel serves all.
    wheel = ["--only-binary=:all:", "--python-version=3.11", "--platform=manylinux2014_x86_64"]
    output_of([*pip, "download", "--no-deps", *wheel, f"apache-flink=={home.name}"], cwd=work)
    wanted = tuple(f"pyflink/{folder}/" for folder in _FOLDERS)
    for file in work.glob("*.whl"):
        with zipfile.ZipFile(file) as archive:
            archive.extractall(work, [n for n in archive.namelist() if n.startswith(wanted)])
    for script in (work / "pyflink/bin").iterdir():
        script.chmod(0o755)
    (work / "pyflink").rename(home)


def _link_or_copy(source: str, destination: str) -> None:
    """Jars are large and nobody edits them, so checkouts share them where they can."""
    if source.endswith(".jar"):
        try:
            os.link(source, destination)
            return
        except OSError:
            pass
    shutil.copy2(source, destination)
