"""Makes a release in build/release. The same inputs give the same bytes."""

import gzip
import hashlib
import io
import platform
import re
import shutil
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from launcher import flink, jar
from launcher.freshness import exclusive
from launcher.layout import BUILD, CLI_JAR, JAR, JAVA, ROOT, files_under

_FOLDER = BUILD / "release"
_TEMPLATES = ROOT / "tools/release"
_LICENCES = "META-INF/licenses/"


def make() -> None:
    with exclusive(BUILD):
        jar.build_product("release", require_portable=True)
        jar.build_cli()
        shutil.rmtree(_FOLDER, ignore_errors=True)
        _FOLDER.mkdir()
        for name, data in _files().items():
            (_FOLDER / name).write_bytes(data)
    print(_FOLDER)


def version() -> str:
    return str(re.findall(r"<version>(.+?)<", (JAVA / "pom.xml").read_text())[0])


def _files() -> dict[str, bytes]:
    artifact = f"millrace-{version()}"
    classifier = f"linux-{platform.machine()}"
    values = {
        "VERSION": version(),
        "FLINK": flink.version(),
        "CLASSIFIER": classifier,
        "JAR": f"{artifact}-{classifier}.jar",
    }
    files = {
        values["JAR"]: JAR.read_bytes(),
        "pom.xml": _filled("pom.xml", values),
        f"{artifact}-{classifier}.tar.gz": _archive(artifact, _tool()),
        "Dockerfile": _filled("Dockerfile", values),
        "LICENSE": (ROOT / "LICENSE").read_bytes(),
        "THIRD-PARTY-LICENSES": _third_party_licences(),
    }
    sums = [f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in sorted(files.items())]
    return {**files, "SHA256SUMS": "".join(sums).encode()}


def _filled(template: str, values: Mapping[str, str]) -> bytes:
    text = (_TEMPLATES / template).read_text()
    return re.sub(r"@([A-Z]+)@", lambda match: values[match[1]], text).encode()


def _tool() -> dict[str, bytes]:
    """A checkout without its sources, in which the jars are built. The pom gives versions."""
    launcher = [f for f in files_under(ROOT / "tools/launcher", "*.py") if "_test" not in f.name]
    single = [ROOT / "millrace", ROOT / "README.md", ROOT / "LICENSE", JAVA / "pom.xml"]
    manual = [*files_under(ROOT / "docs"), *files_under(ROOT / "examples")]
    files = [*single, JAR, CLI_JAR, *launcher, *manual]
    entries = {file.relative_to(ROOT).as_posix(): file.read_bytes() for file in files}
    return {**entries, "THIRD-PARTY-LICENSES": _third_party_licences()}


def _archive(folder: str, entries: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in sorted(entries.items()):
            entry = tarfile.TarInfo(f"{folder}/{name}")
            entry.size = len(data)
            entry.mode = 0o755 if name == "millrace" else 0o644
            archive.addfile(entry, io.BytesIO(data))
    return gzip.compress(packed.getvalue(), compresslevel=1, mtime=0)


def _third_party_licences() -> bytes:
    with zipfile.ZipFile(JAR) as product:
        names = [name for name in product.namelist() if name.startswith(_LICENCES)]
        return b"".join(
            f"==== {Path(n).stem}\n\n".encode() + product.read(n) + b"\n" for n in names
        )
