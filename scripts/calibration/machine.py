"""Runs `gradus compare` on a quiet machine, or beside the bursty load of load.cpp."""

import contextlib
import json
import os
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LOAD_WARM_UP_SECONDS = 0.3  # It first fills its memory.


def compiled(work: Path, name: str, *libraries: str) -> Path:
    program = work / name
    if not program.exists():
        compiler = [os.environ.get("CXX", "c++"), "-std=c++23", "-O2", "-pthread"]
        source = Path(__file__).with_name(f"{name}.cpp")
        subprocess.run([*compiler, source, "-o", program, *libraries], check=True)
    return program


@dataclass
class Machine:
    gradus: Path
    work: Path
    directory: Path

    @contextlib.contextmanager
    def neighbour(self) -> Iterator[None]:
        with subprocess.Popen([compiled(self.work, "load")]) as load:
            try:
                time.sleep(LOAD_WARM_UP_SECONDS)
                yield
            finally:
                load.terminate()

    def compare(self, arguments: list[str | Path], loaded: bool) -> dict[str, Any]:
        flags: list[str | Path] = ["--json", "--pairs-out", self.work / "pairs.jsonl"]
        given = [word for word in arguments if word != "--filter="]
        with self.neighbour() if loaded else contextlib.nullcontext():
            done = subprocess.run(
                [self.gradus, "compare", *given, *flags],
                cwd=self.directory,
                capture_output=True,
                check=False,
            )
        if not done.stdout:
            raise SystemExit(done.stderr.decode())
        return {**json.loads(done.stdout), "status": done.returncode}

    def last_ratios(self) -> dict[str, list[float]]:
        """For each benchmark, those of the samples that shared a core in the latest comparison."""
        ratios: dict[str, list[float]] = {}
        for pair in map(json.loads, (self.work / "pairs.jsonl").read_text().splitlines()):
            if (pair["stage"], pair["method"]) == ("sampling", "together"):
                ratio = pair["new"]["cpu_ns"] / pair["old"]["cpu_ns"]
                ratios.setdefault(pair["name"], []).append(ratio)
        return ratios
