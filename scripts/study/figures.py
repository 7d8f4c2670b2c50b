"""The pictures in docs/figures. They have a white ground, so that they read in any theme."""

from typing import Any

from matplotlib import rcParams  # type: ignore[import-untyped]
from matplotlib.figure import Figure  # type: ignore[import-untyped]
from runs import LADDER_SHAPES, PEERS, ROOT, STOCK, Run

OURS, THEIRS, LIMIT = "#1f6fb4", "#d9822b", "#555555"
rcParams.update({"svg.hashsalt": "gradus", "svg.fonttype": "none", "font.size": 9})
rcParams.update({"axes.spines.top": False, "axes.spines.right": False})


def save(figure: Any, name: str) -> None:
    unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(ROOT / f"docs/figures/{name}.svg", facecolor="white", metadata=unsigned)


def draw_ladder(run: Run, shapes: list[str], name: str) -> None:
    figure = Figure(figsize=(9, 4 * len(shapes) / 3), layout="constrained")
    panels = figure.subplots(len(shapes) // 3, 3, sharey=True, squeeze=False).flat
    workloads = dict(zip(LADDER_SHAPES, run.workloads))
    kernels = [kernel for kernel in run.workloads[0].kernels() if kernel != "naive"]
    for panel, shape in zip(panels, shapes):
        workload = workloads[shape]
        names = [*kernels, *(peer for peer in PEERS if peer in workload.rows)]
        rates = [workload.rate(contender) for contender in names]
        colours = [OURS if contender in kernels else THEIRS for contender in names]
        panel.bar_label(panel.barh(names, rates, color=colours), fmt="%.0f", padding=2, size=8)
        ceiling = min(workload.rate("read"), workload.rate("fma"))
        panel.axvline(ceiling, color=LIMIT, linestyle=":", zorder=0)
        panel.set(title=f"{shape}: {workload.shape}", ylim=(len(names) - 0.4, -0.6))
        panel.margins(x=0.12)
    figure.supxlabel("GB of float data a second. Orange: peers. Dotted: the ceiling.", size=9)
    save(figure, name)


def draw_sweep(run: Run) -> None:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for panel, counter, label in zip(
        figure.subplots(1, 2, sharey=True), ("data_bytes", "columns"), ("Bytes of data", "Columns")
    ):
        for exact, marker, kind in ((False, "o", "real numbers"), (True, "s", "exact in bytes")):
            chosen = [w for w in run.workloads if w.whole_numbers == exact]
            sizes = [getattr(workload, counter) for workload in chosen]
            leads = [workload.lead(*STOCK) for workload in chosen]
            panel.scatter(sizes, leads, marker=marker, color=LIMIT if exact else OURS, label=kind)
        panel.axhline(1, color=THEIRS, label="the faster of Eigen and OpenBLAS")
        panel.set(xscale="log", xlabel=label, ylim=(0, None))
        panel.grid(axis="y", alpha=0.3)
    figure.axes[0].set_ylabel("Speed of auto, relative")
    figure.axes[0].legend(frameon=False, loc="upper left")
    save(figure, "sweep")
