"""The tables of docs/study.md."""

from markdown import table
from runs import LADDER_SHAPES, PEERS, STOCK, Row, Run, Workload

HEADER = ["", *LADDER_SHAPES]

# Two objects of one kernel differ by about this much, through the luck of their addresses.
NOISE = 1.02


def duration(seconds: float) -> str:
    scale, unit = (1e9, "ns") if seconds < 1e-6 else (1e6, "µs") if seconds < 1e-3 else (1e3, "ms")
    return f"{seconds * scale:.3g} {unit}"


def arithmetic(run: Run) -> str:
    lines = {
        "Shape": [f"`{w.shape}`" for w in run.workloads],
        "Megabytes": [f"{w.data_bytes / 1e6:.3g}" for w in run.workloads],
        "Only reading": [duration(w.seconds("read")) for w in run.workloads],
        "Only multiply-adds": [duration(w.seconds("fma")) for w in run.workloads],
        "`scalar`": [duration(w.seconds("scalar")) for w in run.workloads],
        "Eigen or OpenBLAS": [duration(w.seconds(*STOCK)) for w in run.workloads],
        "The best of all peers": [duration(w.seconds(*PEERS)) for w in run.workloads],
        "`auto`": [duration(w.seconds("auto")) for w in run.workloads],
        "`auto` chose": [w.rows["auto"]["how"] for w in run.workloads],
    }
    return table(HEADER, ([name, *cells] for name, cells in lines.items()))


def gain(row: Row) -> str:
    if "over_parent" not in row:
        return "does not apply" if row["stand_in"] else "not run"
    return "{ratio:.2f}x ({low:.2f}–{high:.2f})".format(**row["over_parent"])


def break_even(row: Row) -> str:
    calls = row["break_even_calls"]
    return "" if row["stand_in"] else "never" if calls is None else f"{calls:,.0f}"


def step(run: Run, kernel: str) -> str:
    rows = [workload.rows[kernel] for workload in run.workloads]
    lines = [
        [f"Speed-up over `{run.parents[kernel]}`", *map(gain, rows)],
        [
            "Share of the ceiling",
            *("" if row["stand_in"] else f"{row['of_ceiling']['ratio']:.0%}" for row in rows),
        ],
    ]
    if "break_even_calls" in rows[0]:
        lines.append(["Calls to pay back", *map(break_even, rows)])
    return table(HEADER, lines)


def best_case(kernel: str, runs: list[Run]) -> list[str]:
    def surely(workload: Workload) -> float:
        return float(workload.rows.get(kernel, {}).get("over_parent", {}).get("low", 0))

    best = max((workload for run in runs for workload in run.workloads), key=surely)
    verdict = "yes" if surely(best) > NOISE else "**not on this machine**"
    return [f"`{best.shape}`, {best.type}", gain(best.rows[kernel]), verdict]


def tree(runs: list[Run]) -> str:
    header = ["Step", "Parent", "Its best shape", "Speed-up there", "Does it pay?"]
    steps = [(kernel, parent) for kernel, parent in runs[0].parents.items() if parent]
    order = runs[0].workloads[0].kernels()
    steps.sort(key=lambda step: order.index(step[0]))
    return table(
        header,
        ([f"`{kernel}`", f"`{parent}`", *best_case(kernel, runs)] for kernel, parent in steps),
    )


def parts(ladder: Run, edges: Run) -> dict[str, str]:
    steps = [kernel for kernel, parent in ladder.parents.items() if parent]
    return {
        "arithmetic": arithmetic(ladder),
        "tree": tree([ladder, edges]),
        **{kernel: step(ladder, kernel) for kernel in steps},
    }
