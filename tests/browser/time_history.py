"""Times record, history, report and the page on a large made-up history. Not a test.

usage: time_history.py FOLDER [RUNS [BENCHMARKS]]    (the history in FOLDER is made once and kept)
"""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from harness import gradus, start_browser, write_results

FIRST_CHART_PAINTED = """
    const done = arguments[0];
    document.querySelector('.trend').scrollIntoView();
    const look = () => document.querySelector('.plot').chart
        ? requestAnimationFrame(() => done()) : setTimeout(look, 5);
    look();
"""


def make_history(folder: Path, runs: int, benchmarks: int) -> None:
    commit = "commit refs/heads/main\ncommitter test <test@localhost> 1 +0000\ndata 4\nWork\n"
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    script = (commit * runs).encode()
    subprocess.run(["git", "fast-import", "--quiet"], input=script, cwd=folder, check=True)
    commits = subprocess.check_output(["git", "rev-list", "--reverse", "main"], cwd=folder)
    luck = random.Random(1)
    levels = {f"BM_case/{index}": 10 ** luck.uniform(1, 7) for index in range(benchmarks)}
    for run, name in enumerate(commits.decode().split()):
        for case in [case for case in levels if luck.random() < 2 / runs]:
            levels[case] *= luck.choice([0.8, 0.95, 1.04, 1.15])
        times = {
            case: level * luck.gauss(1, 0.01) * (1.4 if luck.random() < 1 / 30 else 1)
            for case, level in levels.items()
        }
        write_results(folder / "run.json", run, times)
        gradus(folder, "record", "run.json", "--history=perf", f"--commit={name}")


def seconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def show(name: str, times: list[float]) -> None:
    print(f"{name:28} median {statistics.median(times):.4f} s, longest {max(times):.4f} s")


def main(folder: Path, runs: int = 2000, benchmarks: int = 200) -> None:
    if not folder.exists():
        make_history(folder, runs, benchmarks)
    for command in (["history"], ["history", "--csv"], ["report", "-o", "page.html"]):
        times = [seconds(gradus, folder, *command, "--history=perf") for _ in range(3)]
        show(" ".join(command), times)

    records: dict[str, list[float]] = {"empty": [], "perf": []}
    for _ in range(21):
        for history, times in records.items():
            arguments = ["record", "run.json", f"--history={history}", "--commit=extra"]
            times.append(seconds(gradus, folder, *arguments))
            next((folder / history).glob("extra-*")).unlink()
    show("record, first run", records["empty"])
    show("record, into the history", records["perf"])

    with start_browser() as browser:

        def open_page() -> None:
            browser.get((folder / "page.html").resolve().as_uri())
            browser.execute("w3cExecuteScriptAsync", {"script": FIRST_CHART_PAINTED, "args": []})

        show("page, to its first chart", [seconds(open_page) for _ in range(3)])


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
