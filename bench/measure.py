"""Timing commands and preview servers. Linux only."""

import http.client
import os
import random
import shutil
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 300


@dataclass
class Job:
    """A command, the folder to run it in, and the output to remove first so that each run is cold."""

    command: Sequence[str]
    folder: Path
    output: Path | None = None
    # Dead links in the pages make a checker exit with a status of its own.
    statuses: Sequence[int] = (0,)


@dataclass
class Cost:
    seconds: float
    mebibytes: float


def run_once(job: Job) -> Cost:
    if job.output:
        shutil.rmtree(job.output, ignore_errors=True)
    started = time.perf_counter()
    process = subprocess.Popen(
        job.command, cwd=job.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in job.statuses:
        raise SystemExit(f"{' '.join(job.command)} exited with status {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def side_by_side(jobs: Sequence[Job], runs: int) -> list[Cost]:
    """Return each job's median cost. They take turns, after one round to warm the file cache."""
    rounds = [[run_once(job) for job in jobs] for _ in range(runs + 1)][1:]
    return [
        Cost(statistics.median(c.seconds for c in costs), statistics.median(c.mebibytes for c in costs))
        for costs in zip(*rounds)
    ]


@dataclass
class Preview:
    port: int
    process: subprocess.Popen[bytes]

    def get(self, path: str) -> str | None:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        try:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.read().decode() if response.status == 200 else None
        except (OSError, http.client.HTTPException):
            return None
        finally:
            connection.close()

    def await_text(self, path: str, text: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in (self.get(path) or ""):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"{path} never showed {text!r}")
            time.sleep(0.005)

    def mebibytes(self) -> float:
        resident_pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return resident_pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def preview(command: Sequence[str], folder: Path) -> Iterator[Preview]:
    """Run a server that takes `--port`, on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = subprocess.DEVNULL
    with subprocess.Popen([*command, "--port", str(port)], cwd=folder, stdout=quiet, stderr=quiet) as process:
        try:
            yield Preview(port, process)
        finally:
            process.kill()


def save_to_served(command: Sequence[str], folder: Path, file: Path, path: str, runs: int) -> float:
    """Return the median seconds from saving `file` until `path` shows the edit."""
    original = file.read_text(encoding="utf-8")
    samples = []
    with preview(command, folder) as server:
        server.await_text(path, "<")
        for edit in range(runs):
            # Long enough to go idle, and out of step with any timer that a watcher has.
            time.sleep(2 + random.random())
            file.write_text(f"{original}\n\nEdit{edit}x\n", encoding="utf-8")
            saved = time.perf_counter()
            server.await_text(path, f"Edit{edit}x")
            samples.append(time.perf_counter() - saved)
    file.write_text(original, encoding="utf-8")
    return statistics.median(samples)
