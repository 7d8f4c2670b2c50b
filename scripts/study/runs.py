"""The runs of gradus-bench behind the docs' figures, and their results."""

import json
import statistics
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/release"
RESULTS = ROOT / "build/study"

LADDER_SHAPES = {
    "small": "500x4",
    "narrow": "60000x24",
    "medium": "10000x201",
    "wide": "1500x8000",
    "large": "500000x128",
    "pixels": "60000x784-bytes",
}
STOCK = ("eigen", "openblas")
PEERS = (*STOCK, "eigen-blocked", "fused-loop")
RIVALS = ",".join(("auto", *PEERS))
SWEEP = "--suite sweep --seed 2027 --type float,double"

ARGUMENTS = {
    "ladder": f"--shape {','.join(LADDER_SHAPES.values())}",
    "sweep": f"{SWEEP} --only {RIVALS},read,read-narrow",
    "once": f"{SWEEP} --only {RIVALS} --calls 1",
    "choice": f"{SWEEP} --only zigzag,aligned,tiles,narrow,auto --threads 0,1",
    "activations": f"--type float,double --only {RIVALS} --activation tanh,relu,linear,step",
    "output": "--type float,double --job output --activation linear,logit",
    "fit": "--type float,double --job fit",
    # On one thread: at this size, waking a second one varies more than what is being measured.
    "saturated": "--type float,double --activation logit,tanh --threads 1"
    " --shape 300x6,300x6-saturated,100x100,100x100-saturated",
}
BRIEFLY = "--benchmark_repetitions=5 --benchmark_min_time=0.008"


@dataclass(frozen=True)
class Row:
    seconds: float
    role: str
    how: str
    counters: dict[str, Any]


@dataclass
class Workload:
    shape: str
    type: str
    activation: str
    rows: dict[str, Row] = field(default_factory=dict)

    def counter(self, name: str, contender: str = "auto") -> float:
        return float(self.rows[contender].counters[name])

    def fastest(self, contenders: tuple[str, ...]) -> float:
        return min(self.rows[name].seconds for name in contenders if name in self.rows)

    def lead(self, contenders: tuple[str, ...]) -> float:
        return self.fastest(contenders) / self.rows["auto"].seconds

    def rate(self, seconds: float) -> float:
        """In GB/s of the data as the caller holds it."""
        return self.counter("data_bytes") / seconds / 1e9

    def kernels(self) -> list[str]:
        return [name for name, row in self.rows.items() if row.role == "kernel"]


@dataclass
class Run:
    context: dict[str, Any]
    workloads: list[Workload]

    def last_cache(self) -> int:
        return int(max(cache["size"] for cache in self.context["caches"]))


def arguments(name: str) -> str:
    return ARGUMENTS[name] if name == "ladder" else f"{ARGUMENTS[name]} {BRIEFLY}"


def measure(name: str) -> None:
    RESULTS.mkdir(parents=True, exist_ok=True)
    program = BUILD / "bin/gradus-bench"
    with (RESULTS / f"{name}.txt").open("w") as tables:
        out = f"--benchmark_out={RESULTS / name}.json"
        subprocess.run([program, *arguments(name).split(), out], stdout=tables, check=True)


def read(name: str) -> Run:
    root = json.loads((RESULTS / f"{name}.json").read_text())
    repetitions = defaultdict(list)
    for row in sorted(root["benchmarks"], key=lambda row: row["family_index"]):
        if row["run_type"] == "iteration":
            repetitions[row["name"]].append(row)
    workloads: dict[tuple[str, ...], Workload] = {}
    for full_name, rows in repetitions.items():
        _, shape, value_type, activation, *contender, _ = full_name.split("/")
        key = (shape, value_type, activation)
        role, _, how = rows[0]["label"].partition(": ")
        seconds = statistics.median(row["real_time"] for row in rows) / 1e6
        workload = workloads.setdefault(key, Workload(*key))
        workload.rows["/".join(contender)] = Row(seconds, role, how, rows[0])
    return Run(root["context"], list(workloads.values()))
