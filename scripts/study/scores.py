"""The tables of docs/speed.md, and the README's headline."""

from collections.abc import Callable
from statistics import geometric_mean

from markdown import table
from runs import ARGUMENTS, PEERS, SPINNING_PROCESSES, STOCK, Run, Workload, arguments

TYPES = ("f32", "f64")
Scores = list[tuple[Workload, float]]


def machine(run: Run) -> str:
    about = run.context
    return (
        f"{about['cpu_model']}, {about['threads']} threads, {about['instruction_set']}, "
        f"{run.last_cache() >> 20} MiB of last-level cache; {about['compiler']}"
    )


def share_of_ceiling(workload: Workload) -> float:
    return workload.lead("read")


def of_type(scores: Scores, value_type: str) -> list[float]:
    return [score for workload, score in scores if workload.type == value_type]


def spread(scores: list[float]) -> str:
    return f"**{geometric_mean(scores):.2f}** ({min(scores):.2f} to {max(scores):.2f})"


def score(
    run: Run,
    measure: Callable[[Workload], float],
    wanted: Callable[[Workload], bool] = lambda _: True,
    whole_numbers: bool = False,
) -> Scores:
    """Shapes of whole numbers favour Gradus, so they are never mixed with the others."""
    kind = [workload for workload in run.workloads if workload.whole_numbers == whole_numbers]
    return [(workload, measure(workload)) for workload in kind if wanted(workload)]


def over_stock(workload: Workload) -> float:
    return workload.lead(*STOCK)


def over_all(workload: Workload) -> float:
    return workload.lead(*PEERS)


def slowdowns_when_saturated(run: Run) -> Scores:
    return [
        (plain, saturated.seconds(kernel) / plain.seconds(kernel))
        for plain, saturated in zip(run.workloads[::2], run.workloads[1::2])
        for kernel in plain.kernels()
    ]


def measures(runs: dict[str, Run]) -> dict[str, Scores]:
    sweep = runs["sweep"]

    def in_memory(workload: Workload) -> bool:
        return workload.data_bytes > 4 * sweep.last_cache()

    def using(activation: str) -> Callable[[Workload], bool]:
        return lambda workload: workload.activation == activation

    return {
        "Speed-up over Eigen and OpenBLAS": score(sweep, over_stock),
        "Speed-up over the best of all peers": score(sweep, over_all),
        "Out of cache: speed-up over Eigen and OpenBLAS": score(sweep, over_stock, in_memory),
        "Out of cache: share of the ceiling": score(sweep, share_of_ceiling, in_memory),
        "8-bit data out of cache: speed-up over Eigen and OpenBLAS": score(
            sweep, over_stock, whole_numbers=True
        ),
        "One call in place, over the best of all peers": score(runs["once"], over_all),
        "Over the best kernel and thread count picked by hand": score(
            runs["choice"], lambda w: w.lead(*(n for n in w.rows if "auto" not in n))
        ),
        **{
            f"`{name}`, over the best of all peers": score(
                runs["activations"], over_all, using(name)
            )
            for name in ("tanh", "relu", "linear", "step")
        },
        **{
            f"`{name}` outputs, over a bare matrix-vector product": score(
                runs["output"], over_stock, using(name)
            )
            for name in ("linear", "logit")
        },
        "Time of an epoch of `fit`, in gradient calls": score(
            runs["fit"], lambda workload: workload.lead("epoch")
        ),
        "Time when saturated, in ordinary calls, every kernel": slowdowns_when_saturated(
            runs["saturated"]
        ),
    }


def shape_rows(sweep: Run, once: Run, value_type: str) -> str:
    header = ["Shape", "MB", "Kernel", "GB/s", "Over stock", "Over all", "Of ceiling", "One call"]
    return table(
        header,
        (
            [
                f"`{workload.shape}`",
                f"{workload.data_bytes / 1e6:,.2f}",
                workload.rows["auto"]["how"],
                f"{workload.rate('auto'):.0f}",
                f"{over_stock(workload):.2f}",
                f"{over_all(workload):.2f}",
                f"{share_of_ceiling(workload):.0%}",
                f"{over_all(in_place):.2f}",
            ]
            for workload, in_place in zip(sweep.workloads, once.workloads)
            if workload.type == value_type
        ),
    )


def busy_cores(runs: dict[str, Run]) -> str:
    def against_one_thread(workload: Workload) -> str:
        alone = workload.seconds("auto/threads:1")
        default, two = workload.seconds("auto"), workload.seconds("auto/threads:2")
        return f"**{default / alone:.2f}** ({two / alone:.2f})"

    return table(
        ["Spinning processes", *(f"`{workload.shape}`" for workload in runs["idle"].workloads)],
        (
            [str(count), *map(against_one_thread, runs[name].workloads)]
            for name, count in SPINNING_PROCESSES.items()
        ),
    )


def parts(runs: dict[str, Run]) -> dict[str, str]:
    header = ["`auto`", "float", "double"]
    lines = [
        [name, *(spread(of_type(scores, value_type)) for value_type in TYPES)]
        for name, scores in measures(runs).items()
    ]
    sweep = runs["sweep"]
    commands = dict.fromkeys(f"gradus-bench {arguments(name)}" for name in ARGUMENTS)
    return {
        "machine": f"Measured on {machine(sweep)}.",
        "libraries": f"{sweep.context['libraries']}; {sweep.context['openblas']}.",
        "headline": table(header, lines[:5]),
        "scores": table(header, lines),
        "busy": busy_cores(runs),
        "commands": "\n".join(["```text", *commands, "```"]),
        **{f"shapes-{name}": shape_rows(sweep, runs["once"], name) for name in TYPES},
    }
