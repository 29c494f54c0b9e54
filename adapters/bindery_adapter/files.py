"""Which of the project's files the tool reads and writes, as Python's audit events tell."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

ADAPTER = Path(__file__).resolve().parent.parent
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
PACKAGES = [Path(path).resolve() for path in [*site.getsitepackages(), site.getusersitepackages()]]
# A build copies such a file from the disk, or has no use for it, so it is never stored.
COPIED_SUFFIXES = (".css", ".html", ".js", ".log", ".mo", ".svg", ".xml")


class Files:
    """A name here is a path from the site's folder, which is the working directory at the start."""

    def __init__(self) -> None:
        self.root = Path.cwd().resolve()
        checkouts = (folder for folder in [self.root, *self.root.parents] if (folder / ".git").exists())
        self.project = next(checkouts, None) or self._project_without_git()
        self.written: set[Path] = set()
        self.writes = 0
        self.ever_read: set[str] = set()
        self.created: list[Path] = []
        # A tool sets this to say which reads are its own routine. It is given the path and the reading package.
        self.is_routine: Callable[[Path, str], bool] = lambda path, package: False
        self._read: set[str] = set()
        self._stored: set[Path] = set()
        self._modules: set[str] = set()
        self._foreign = [ADAPTER, Path(STANDARD_LIBRARY).resolve(), *PACKAGES]
        self._prefixes = tuple(f"{folder}{os.sep}" for folder in self._foreign)
        sys.addaudithook(self._audit)

    def _project_without_git(self) -> Path:
        """The nearest folder that looks like the top of a project, since code often lies beside a manual."""
        marks = ["pyproject.toml", "setup.py", "README.md", "README.rst", "src"]
        above = list(self.root.parents)[:2]
        marked = [folder for folder in above if any((folder / mark).exists() for mark in marks)]
        return next((folder for folder in marked or above if folder != folder.parent), self.root)

    def name_of(self, path: str | os.PathLike[str]) -> str | None:
        """The name of a file of the project. An installed package or a temporary file has none."""
        if os.fspath(path).startswith(("<", *self._prefixes)):
            return None
        real = Path(os.path.realpath(path))
        is_own = real.is_relative_to(self.project) and not any(map(real.is_relative_to, self._foreign))
        if not is_own or {".git", "__pycache__", "_freeze"} & set(real.relative_to(self.project).parts):
            return None
        return Path(os.path.relpath(real, self.root)).as_posix()

    def note(self, path: str | os.PathLike[str]) -> None:
        """Counts a file as read. For an installed module, that is the project's file of the same name."""
        within = [Path(path).relative_to(folder) for folder in PACKAGES if Path(path).is_relative_to(folder)]
        originals = [self.project / top / name for name in within for top in ["", "src"]]
        if name := self.name_of(next((file for file in originals if file.is_file()), path)):
            self._read.add(name)

    def take(self) -> list[str]:
        """The files and folders that were read since the last call, but for those that the tool has written."""
        read, self._read = self._read, set()
        self.ever_read |= read
        return sorted(name for name in read if (self.root / name).resolve() not in self.written)

    def note_modules(self) -> None:
        """Counts as read each module that was imported since the last call."""
        for name in sys.modules.keys() - self._modules:
            self._modules.add(name)
            file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
            if isinstance(file, str) and file.endswith(".py") and (own := self.name_of(file)):
                self._read.add(own)

    def scrubbed(self, text: str) -> str:
        """The text without the paths of this machine, and without addresses in memory."""
        for folder in [*PACKAGES, STANDARD_LIBRARY, ADAPTER, self.root, self.project]:
            text = text.replace(f"{folder}{os.sep}", "")
        return re.sub(r" at 0x[0-9a-fA-F]{8,16}(?=>|&gt;)", "", text)

    def generated_under(self, folder: Path, leftovers: Iterable[Path] = ()) -> dict[str, str]:
        """The text of each source that the tool has made and that another checkout will not have, by its path from
        `folder`. `leftovers` are those that an earlier run or another program may have made."""
        made = {
            path for path in [*self.written, *leftovers] if path.is_relative_to(folder) and path.is_file()
        }
        texts = {}
        for path in sorted(made.intersection(self.created) | self._ignored_by_git(made)):
            with contextlib.suppress(UnicodeDecodeError):
                if path.suffix not in COPIED_SUFFIXES:
                    texts[path.relative_to(folder).as_posix()] = self.scrubbed(path.read_text("utf-8"))
                    self._stored.add(path)
        self._read -= {self.name_of(path) for path in self._stored}
        return texts

    def remove_created(self) -> None:
        """Takes out of the project the files that the tool has added, and for which the store now stands."""
        for path in reversed(self.created):
            with contextlib.suppress(OSError):
                path.unlink() if path in self._stored else path.rmdir()

    def _ignored_by_git(self, paths: set[Path]) -> set[Path]:
        if not paths or not shutil.which("git"):
            return set()
        command = ["git", "-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin"]
        names = b"\0".join(map(os.fsencode, paths))
        ignored = subprocess.run(command, input=names, cwd=self.root, capture_output=True, check=False).stdout
        return {Path(os.fsdecode(name)) for name in ignored.split(b"\0") if name}

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir", "os.mkdir"):
            return
        if not isinstance(arguments[0], (str, os.PathLike)) or not (name := self.name_of(arguments[0])):
            return
        path = (self.root / name).resolve()
        if event == "os.mkdir" or event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self.written.add(path)
            self.writes += 1
            self.created.extend([] if os.path.lexists(path) else [path])
        elif (package := _calling_package()) and not self.is_routine(path, package):
            self._read.add(name if event == "open" else f"{name}/")


def is_standard(file: str) -> bool:
    """Whether a file of code belongs to Python's standard library."""
    return file.startswith(("<frozen", STANDARD_LIBRARY)) and "-packages" not in file


def _calling_package() -> str | None:
    """The package whose code has caused an event, past the standard library. An import or a traceback has none."""
    frame = sys._getframe(2)
    while frame.f_back:
        file, module = frame.f_code.co_filename, frame.f_globals.get("__name__", "")
        if module.startswith(("importlib", "_frozen_importlib", "linecache")) and "resources" not in module:
            return None
        if not is_standard(file):
            return str(module).partition(".")[0] or "builtins"
        frame = frame.f_back
    return None
