"""The tables of docs/study.md."""

import math
from itertools import pairwise

from markdown import table
from runs import LADDER_SHAPES, PEERS, STOCK, Run, Workload

HEADER = ["", *LADDER_SHAPES]
NOT_RUN = "not run"


def duration(seconds: float) -> str:
    scale, unit = (1e9, "ns") if seconds < 1e-6 else (1e6, "µs") if seconds < 1e-3 else (1e3, "ms")
    return f"{seconds * scale:.3g} {unit}"


def limit(workload: Workload) -> float:
    return max(workload.rows["read"].seconds, workload.rows["fma"].seconds)


def arithmetic(run: Run) -> str:
    lines = {
        "Shape": [f"`{w.shape}`" for w in run.workloads],
        "Megabytes": [f"{w.counter('data_bytes') / 1e6:.3g}" for w in run.workloads],
        "Only reading": [duration(w.rows["read"].seconds) for w in run.workloads],
        "Only multiply-adds": [duration(w.rows["fma"].seconds) for w in run.workloads],
        "`scalar`": [duration(w.rows["scalar"].seconds) for w in run.workloads],
        "Eigen or OpenBLAS": [duration(w.fastest(STOCK)) for w in run.workloads],
        "The best of all peers": [duration(w.fastest(PEERS)) for w in run.workloads],
        "`auto`": [duration(w.rows["auto"].seconds) for w in run.workloads],
        "`auto` chose": [w.rows["auto"].how for w in run.workloads],
    }
    return table(HEADER, ([name, *cells] for name, cells in lines.items()))


def break_even(workload: Workload, kernel: str) -> str:
    saved = workload.rows["zigzag"].seconds - workload.rows[kernel].seconds
    copying = workload.counter("repack_seconds", kernel)
    return f"{math.ceil(copying / saved):,}" if saved > 0 else "never"


def step_cells(workload: Workload, before: str, kernel: str) -> list[str]:
    if kernel not in workload.rows:
        return [NOT_RUN] * 4
    seconds = workload.rows[kernel].seconds
    earlier = workload.rows.get(before)
    return [
        f"{earlier.seconds / seconds:.2f}x" if earlier else "",
        f"{duration(seconds)}, {limit(workload) / seconds:.0%}",
        f"{workload.counter('error', kernel):.2f}",
        break_even(workload, kernel),
    ]


def step(run: Run, before: str, kernel: str) -> str:
    labels = [f"Speed over `{before}`", "Time, share of the limit", "Error", "Calls to pay back"]
    copies = kernel != "naive" and run.workloads[0].counter("repack_seconds", kernel) > 0
    lines = list(zip(labels, *(step_cells(w, before, kernel) for w in run.workloads)))
    return table(HEADER, lines[0 if before else 1 : 4 if copies else 3])


def parts(run: Run) -> dict[str, str]:
    steps = pairwise(["", *run.workloads[0].kernels()])
    return {
        "arithmetic": arithmetic(run),
        **{kernel: step(run, before, kernel) for before, kernel in steps},
    }
