"""The runs of gradus-bench behind the docs' figures, and their results."""

import json
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/release"
RESULTS = ROOT / "build/study"

LADDER_SHAPES = {
    "small": "500x4",
    "short": "60000x24",
    "medium": "10000x201",
    "wide": "1500x8000",
    "large": "500000x128",
    "pixels": "60000x784-bytes",
}
STOCK = ("eigen", "openblas")
PEERS = (*STOCK, "eigen-blocked", "fused-loop")
RIVALS = ",".join(("auto", *PEERS))
SWEEP = "--suite sweep --seed 2027 --type float,double"

# How many other processes spin during a run.
SPINNING_PROCESSES = {"idle": 0, "half-busy": 1, "busy": 2, "overloaded": 4}

ARGUMENTS = {
    "ladder": f"--shape {','.join(LADDER_SHAPES.values())}",
    # Some steps pay only near the size of a cache, wherever that lies on this machine.
    "edges": "--shape 12x2001,64x1501,160x2001,200x4001,400x257,1600x201,45000x201"
    " --only sigmoid,pipeline,streams,rewind,openmp,zigzag,aligned",
    "sweep": f"{SWEEP} --only {RIVALS},read,read-narrow",
    "once": f"{SWEEP} --only {RIVALS} --calls 1",
    "choice": f"{SWEEP} --only zigzag,aligned,tiles,narrow,auto --threads 0,1",
    "activations": f"--type float,double --only {RIVALS} --activation tanh,relu,linear,step",
    "output": "--type float,double --job output --activation linear,logit",
    "fit": "--type float,double --job fit",
    # On one thread: at this size, waking a second one varies more than what is being measured.
    "saturated": "--type float,double --activation logit,tanh --threads 1"
    " --shape 300x6,300x6-saturated,100x100,100x100-saturated",
    **dict.fromkeys(
        SPINNING_PROCESSES, "--shape 2000x60,20000x60,500000x128 --only auto --threads 0,1,2"
    ),
}
# A repetition's time is a mean, so long ones count every stall.
PATIENTLY = "--benchmark_repetitions=3 --benchmark_min_time=0.3"
THOROUGHLY = "--benchmark_repetitions=11"
BRIEFLY = "--benchmark_repetitions=5 --benchmark_min_time=0.008"


# A row of `gradus-bench --json`.
Row = dict[str, Any]


@dataclass
class Workload:
    shape: str
    type: str
    activation: str
    columns: int
    data_bytes: int
    whole_numbers: bool
    rows: dict[str, Row] = field(default_factory=dict)

    def seconds(self, *contenders: str) -> float:
        """Of the fastest of them."""
        return min(float(self.rows[name]["seconds"]) for name in contenders if name in self.rows)

    def lead(self, *contenders: str) -> float:
        return self.seconds(*contenders) / self.seconds("auto")

    def rate(self, contender: str) -> float:
        return float(self.rows[contender]["gigabytes_a_second"])

    def kernels(self) -> list[str]:
        return [name for name, row in self.rows.items() if row["role"] == "kernel"]


@dataclass
class Run:
    context: dict[str, Any]
    parents: dict[str, str]
    workloads: list[Workload]

    def last_cache(self) -> int:
        return int(self.context["last_cache_bytes"])


def arguments(name: str) -> str:
    if name in SPINNING_PROCESSES:
        return f"{ARGUMENTS[name]} {PATIENTLY}"
    return f"{ARGUMENTS[name]} {THOROUGHLY if name in ('ladder', 'edges') else BRIEFLY}"


def measure(name: str) -> None:
    RESULTS.mkdir(parents=True, exist_ok=True)
    command = [str(BUILD / "bin/gradus-bench"), *arguments(name).split(), "--json"]
    with ExitStack() as stack:
        for _ in range(SPINNING_PROCESSES.get(name, 0)):
            stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        (RESULTS / f"{name}.json").write_bytes(subprocess.check_output(command))


def read(name: str) -> Run:
    root = json.loads((RESULTS / f"{name}.json").read_text())
    workloads: dict[tuple[str, ...], Workload] = {}
    for table in root["tables"]:
        key = (table["input"], table["type"], table["activation"])
        sizes = (table["columns"], table["data_bytes"], table["whole_numbers"])
        rows = workloads.setdefault(key, Workload(*key, *sizes)).rows
        for row in table["rows"]:
            rows["/".join(filter(None, (row["name"], table["variant"])))] = row
    return Run(root["context"], root["parents"], list(workloads.values()))
