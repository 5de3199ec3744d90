"""Skips work whose inputs have not changed, and keeps two launchers from doing it at once."""

import fcntl
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from launcher.process import announce


class Stamp:
    """Remembers, in `file`, the names, sizes and times of the inputs of a finished step."""

    def __init__(self, file: Path, inputs: Iterable[Path]) -> None:
        self._file = file
        facts = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in inputs]
        self._fingerprint = hashlib.sha256(ascii(facts).encode()).hexdigest()

    def is_current(self) -> bool:
        return self._file.is_file() and self._file.read_text() == self._fingerprint

    @contextmanager
    def renewing(self) -> Iterator[None]:
        """Surrounds the step. One that fails half-way leaves no stamp."""
        self._file.unlink(missing_ok=True)
        yield
        self._file.parent.mkdir(parents=True, exist_ok=True)
        self._file.write_text(self._fingerprint)


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Creates `folder` and holds its lock. Not re-entrant."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            announce(f"Waiting for another launcher that is using {folder}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
