"""The runs of a calibration so far, and their summaries."""

import json
import math
import random
import re
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

RATIOS_KEPT = 60  # For each benchmark in the recorded noise.


@dataclass
class Run:
    label: str
    loaded: bool
    slowed: str  # An expression for the benchmarks that are truly slower, or empty.
    comparison: dict[str, Any]
    noise: dict[str, list[float]]

    def verdicts(self, slowed: bool) -> list[str]:
        return [
            row["verdict"]
            for row in self.comparison["benchmarks"]
            if bool(self.slowed and re.search(self.slowed, row["name"])) == slowed
        ]


def read(work: Path) -> list[Run]:
    log = work / "runs.jsonl"
    lines = log.read_text().splitlines() if log.exists() else []
    return [Run(**json.loads(line)) for line in lines]


def count(work: Path, label: str, loaded: bool) -> int:
    return sum((run.label, run.loaded) == (label, loaded) for run in read(work))


def append(work: Path, run: Run) -> None:
    with (work / "runs.jsonl").open("a") as log:
        print(json.dumps(asdict(run)), file=log)
    print(table_row([run]), flush=True)


def table_row(runs: list[Run]) -> str:
    others = [run.verdicts(slowed=False) for run in runs]
    same = [verdicts.count("same") / len(verdicts) for verdicts in others if verdicts] or [math.nan]
    seconds = [run.comparison["seconds"] for run in runs]
    cells = [
        runs[0].label,
        "loaded" if runs[0].loaded else "quiet",
        len(runs),
        sum(run.comparison["status"] == 0 for run in runs),
        sum("slower" in run.verdicts(slowed=True) for run in runs) if runs[0].slowed else "",
        sum("slower" in verdicts or "failed" in verdicts for verdicts in others),
        sum("faster" in verdicts for verdicts in others),
        f"{statistics.mean(same):.1%} ({min(same):.0%})",
        f"{statistics.median(seconds):.0f} ({max(seconds):.0f})",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def print_table(work: Path) -> None:
    print(
        "| Change | Machine | Runs | Exit 0 | Caught | Another `slower` | Another `faster` "
        "| Others `same` (least) | Seconds (most) |\n| --- | --- |" + " --: |" * 7
    )
    groups: dict[tuple[str, bool], list[Run]] = {}
    for run in read(work):
        groups.setdefault((run.label, run.loaded), []).append(run)
    for key in sorted(groups):
        print(table_row(groups[key]))


def print_noise(work: Path) -> None:
    """A line for each benchmark: a sample of its pairs' log ratios, in hundredths of a percent."""
    ratios: dict[tuple[str, str], list[float]] = {}
    for run in read(work):
        for name, own in run.noise.items():
            ratios.setdefault((run.label, name), []).extend(own)
    draw = random.Random(0)
    samples = [draw.sample(own, min(len(own), RATIOS_KEPT)) for own in ratios.values()]
    lines = [",".join(str(round(1e4 * math.log(ratio))) for ratio in own) for own in samples]
    print('{"benchmarks": [\n[' + "],\n[".join(lines) + "]\n]}")
