#!/usr/bin/env python3
"""Measures how often `gradus compare` cries wolf, and how often it catches a 3% slowdown.

The U test of Google Benchmark's compare.py gets the same programs and the same time.
Each comparison is appended to WORK/results.jsonl, so a run can be stopped and resumed.
Example: scripts/calibration/calibrate.py build/release/bin/gradus build/calibration
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

REPETITIONS = 10  # compare.py recommends at least 9.
U_TEST_LEVEL = 0.05  # Its default.
# The library overshoots the time asked for, and first has to find the number of iterations.
OVERSHOOT = 1.5


@dataclass(frozen=True)
class Cell:
    method: str
    loaded: bool
    planted: bool


@dataclass
class Trial:
    cell: Cell
    slowed: str  # Empty for identical code.
    seconds: float
    verdicts: dict[str, str]


def build(work: Path) -> None:
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-O2", "-pthread"]
    for name, libraries in (("suite", ["-lbenchmark"]), ("load", [])):
        source = Path(__file__).with_name(f"{name}.cpp")
        if not (work / name).exists():
            subprocess.run([*compiler, source, "-o", work / name, *libraries], check=True)


@contextlib.contextmanager
def neighbour(work: Path, loaded: bool) -> Iterator[None]:
    load = subprocess.Popen([work / "load"]) if loaded else None
    try:
        time.sleep(0.3 if load else 0)  # It first fills its memory.
        yield
    finally:
        if load:
            load.terminate()
            load.wait()


def paired_verdicts(gradus: Path, old: Path, new: Path) -> dict[str, str]:
    done = subprocess.run([gradus, "compare", old, new, "--json"], capture_output=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr.decode())
    return {row["name"]: row["verdict"] for row in json.loads(done.stdout)["benchmarks"]}


def repeat(program: Path, window: float) -> dict[str, list[float]]:
    flags = [f"--benchmark_min_time={window:f}", f"--benchmark_repetitions={REPETITIONS}"]
    report = subprocess.check_output([program, "--benchmark_format=json", *flags])
    times: dict[str, list[float]] = {}
    for row in json.loads(report)["benchmarks"]:
        if row["run_type"] == "iteration":
            times.setdefault(row["name"], []).append(row["real_time"])
    return times


def u_test(old: list[float], new: list[float]) -> str:
    """Two-sided, by the normal approximation that SciPy uses for samples of this size."""
    pairs = len(old) * len(new)
    excess = sum(after > before for before in old for after in new) - pairs / 2
    deviation = (pairs * (len(old) + len(new) + 1) / 12) ** 0.5
    if 2 * statistics.NormalDist().cdf((0.5 - abs(excess)) / deviation) >= U_TEST_LEVEL:
        return "same"
    return "slower" if excess > 0 else "faster"


def u_test_verdicts(old: Path, new: Path, benchmarks: int, seconds: float) -> dict[str, str]:
    window = seconds / (2 * benchmarks * REPETITIONS * OVERSHOOT)
    before, after = repeat(old, window), repeat(new, window)
    return {name: u_test(before[name], after[name]) for name in before}


def run_trial(gradus: Path, work: Path, cell: Cell, trials: list[Trial]) -> Trial:
    names = subprocess.check_output([work / "suite", "--benchmark_list_tests"], text=True).split()
    number = sum(trial.cell == cell for trial in trials)
    slowed = names[number % len(names)] if cell.planted else ""
    # Fresh copies lie in other pages of memory, as two builds would.
    old, new = work / "old", work / f"new+{slowed}"
    for copy in (old, new):
        shutil.copy(work / "suite", copy)
    with neighbour(work, cell.loaded):
        start = time.monotonic()
        if cell.method == "gradus":
            verdicts = paired_verdicts(gradus, old, new)
        else:
            rival = Cell("gradus", cell.loaded, cell.planted)
            seconds = statistics.median(trial.seconds for trial in trials if trial.cell == rival)
            verdicts = u_test_verdicts(old, new, len(names), seconds)
        trial = Trial(cell, slowed, time.monotonic() - start, verdicts)
    for copy in (old, new):
        copy.unlink()
    return trial


def read_trials(log: Path) -> list[Trial]:
    rows = map(json.loads, log.read_text().splitlines() if log.exists() else [])
    return [Trial(**{**row, "cell": Cell(**row["cell"])}) for row in rows]


def summary_row(cell: Cell, trials: list[Trial]) -> str:
    unchanged = [
        [verdict for name, verdict in trial.verdicts.items() if name != trial.slowed]
        for trial in trials
    ]
    alarms = sum("slower" in verdicts or "failed" in verdicts for verdicts in unchanged)
    same = statistics.mean(verdict == "same" for verdicts in unchanged for verdict in verdicts)
    caught = sum(trial.verdicts.get(trial.slowed) == "slower" for trial in trials)
    columns = [
        cell.method,
        "one 3% slower" if cell.planted else "identical",
        "bursty load" if cell.loaded else "quiet",
        f"{alarms} of {len(trials)}",
        f"{same:.1%}",
        f"{caught} of {len(trials)}" if cell.planted else "",
        f"{statistics.median(trial.seconds for trial in trials):.1f} s",
    ]
    return f"| {' | '.join(columns)} |"


def print_summary(cells: list[Cell], trials: list[Trial]) -> None:
    print("| Method | Code | Machine | False alarms | Unchanged called `same` | Caught | Median |")
    print("| --- | --- | --- | --: | --: | --: | --: |")
    for cell in cells:
        if own := [trial for trial in trials if trial.cell == cell]:
            print(summary_row(cell, own))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gradus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--identical", type=int, default=100, help="comparisons a machine state")
    parser.add_argument("--planted", type=int, default=24, help="likewise, with a slowdown")
    parser.add_argument("--u-test", type=int, default=24, help="likewise, of each kind")
    parser.add_argument("--seconds", type=float, default=1e9, help="start none after this long")
    options = parser.parse_args()
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    build(work)

    paired = {False: options.identical, True: options.planted}
    wanted = {
        Cell(method, loaded, planted): paired[planted] if method == "gradus" else options.u_test
        for method in ("gradus", "U test")
        for planted in (False, True)
        for loaded in (False, True)
    }
    log = work / "results.jsonl"
    trials = read_trials(log)
    deadline = time.monotonic() + options.seconds
    while time.monotonic() < deadline:
        # The cell that lags most goes next, so that all cells see the same hours of the machine.
        done = {cell: sum(trial.cell == cell for trial in trials) for cell in wanted}
        unfinished = [cell for cell in wanted if done[cell] < wanted[cell]]
        if not unfinished:
            break
        cell = min(unfinished, key=lambda cell: done[cell] / wanted[cell])
        trials.append(run_trial(options.gradus.resolve(), work, cell, trials))
        with log.open("a") as file:
            print(json.dumps(asdict(trials[-1])), file=file)
    print_summary(list(wanted), trials)


if __name__ == "__main__":
    main()
