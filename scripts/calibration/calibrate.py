#!/usr/bin/env python3
"""Measures `gradus compare`, with its default settings, on changes whose truth is known.

Runs take turns on the quiet machine and beside bursty load. Each is appended to WORK/runs.jsonl,
so a calibration can be stopped and resumed, and `table` sums up all that are there.

Examples:
  calibrate.py WORK twelve
  calibrate.py WORK copies CHECKOUT --build 'make bench' --program bench
  calibrate.py WORK padding CHECKOUT --build 'make bench' --program bench --source src/sort.cpp
  calibrate.py WORK revisions CHECKOUT --build 'make bench' --program bench --old v1.0
  calibrate.py WORK planted CHECKOUT --build 'make bench' --program bench --patch P --slowed sort
  calibrate.py WORK plain CHECKOUT --build 'make bench' --program bench --patch P --filter sort
  calibrate.py WORK table
  calibrate.py WORK noise >tests/fixtures/recorded-noise.json
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

import records
from machine import Machine, compiled

# Given the number of a run, prepares it and returns the arguments of `gradus compare`, and an
# expression for the benchmarks that are truly slower.
Experiment = Callable[[int], tuple[list[str | Path], str]]

PLAIN_RUNS = 10


def fresh_checkout(options: argparse.Namespace, name: str) -> Path:
    """A copy without edits or build products, so that the user's checkout stays as it is."""
    copy: Path = options.work / options.checkout.name / name
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(options.checkout, copy, symlinks=True)
    subprocess.run("git reset -q --hard && git clean -qxfd", shell=True, cwd=copy, check=True)
    return copy


def built(options: argparse.Namespace, checkout: Path) -> Path:
    subprocess.run(options.build, shell=True, cwd=checkout, check=True, capture_output=True)
    return checkout / Path(options.program)


def patched(options: argparse.Namespace) -> Path:
    checkout = fresh_checkout(options, "patched")
    subprocess.run(["git", "apply", options.patch], cwd=checkout, check=True)
    return checkout


def revision_flags(options: argparse.Namespace, checkout: Path) -> list[str | Path]:
    recipe = ["--build", options.build, "--program", options.program]
    return ["--repo", checkout, "--cache", options.work / "cache", *recipe]


def twelve(options: argparse.Namespace) -> Experiment:
    """One of the twelve benchmarks in suite.cpp is 3% slower, each in its turn."""
    suite = compiled(options.work, "suite", "-lbenchmark")
    names = subprocess.check_output([suite, "--benchmark_list_tests"], text=True).split()

    def prepare(number: int) -> tuple[list[str | Path], str]:
        name = names[number % len(names)]
        return [suite, shutil.copy(suite, f"{suite}+{name}")], f"^{name}$"

    return prepare


def copies(options: argparse.Namespace) -> Experiment:
    """Two copies of one binary."""
    options.directory = fresh_checkout(options, "copies")
    program = built(options, options.directory)
    return lambda _: ([program, shutil.copy(program, f"{program}-copy")], "")


def padding(options: argparse.Namespace) -> Experiment:
    """Unused bytes before the code of one source file, more in each run."""
    checkout = fresh_checkout(options, "padded")
    source = checkout / options.source
    text = source.read_text()

    def prepare(number: int) -> tuple[list[str | Path], str]:
        source.write_text(f'__asm__(".text; .skip {1040 + 592 * number}");\n{text}')
        return ["HEAD", *revision_flags(options, checkout)], ""

    return prepare


def revisions(options: argparse.Namespace) -> Experiment:
    """Two revisions of which neither is slower."""
    return lambda _: ([options.old, "HEAD", *revision_flags(options, options.checkout)], "")


def planted(options: argparse.Namespace) -> Experiment:
    """A patch that slows the benchmarks which --slowed matches, and no others."""
    checkout = patched(options)
    return lambda _: (["HEAD", *revision_flags(options, checkout)], options.slowed)


def repeat(options: argparse.Namespace) -> None:
    change = options.patch.stem if options.patch else options.old or options.job
    label = f"{options.checkout.name}, {change}" if options.checkout else "twelve, one 3% slower"
    label += f", only {options.filter}" if options.filter else ""
    prepare: Experiment = options.experiment(options)
    machine = Machine(options.gradus, options.work, options.directory)
    for number in range(options.runs):
        for loaded in (False, True):
            if number < records.count(options.work, label, loaded):
                continue
            arguments, slowed = prepare(number)
            comparison = machine.compare([*arguments, f"--filter={options.filter}"], loaded)
            noise = machine.last_ratios() if options.job == "copies" else {}
            records.append(options.work, records.Run(label, loaded, slowed, comparison, noise))


def plain(options: argparse.Namespace) -> None:
    """Sets the ratios that the gate reports beside those of plain runs that take turns."""
    checkout = fresh_checkout(options, "copies")
    programs = [built(options, checkout), built(options, patched(options))]
    machine = Machine(options.gradus, options.work, checkout)
    rows = machine.compare([*programs, f"--filter={options.filter}"], loaded=False)["benchmarks"]
    print("| Benchmark | Gate | Plain runs | Their standard error |\n| --- | --: | --: | --: |")
    for row in rows:
        flags = ["--benchmark_format=json", f"--benchmark_filter=^{re.escape(row['name'])}$"]
        ratios: list[float] = []
        for _ in range(PLAIN_RUNS):
            # Fresh copies with paths of one length, so that no side keeps lucky pages or, in a
            # program that turns off ASLR, a lucky place for its stack.
            length = max(len(str(program)) for program in programs) + 1 + 16 * len(ratios)
            paths = [shutil.copy(program, str(program).ljust(length, "-")) for program in programs]
            reports = [subprocess.check_output([path, *flags], cwd=checkout) for path in paths]
            old, new = (json.loads(report)["benchmarks"][0]["real_time"] for report in reports)
            ratios.append(new / old)
        error = statistics.stdev(ratios) / PLAIN_RUNS**0.5
        changes = f"{row['ratio'] - 1:+.1%} | {statistics.mean(ratios) - 1:+.1%}"
        print(f"| {row['name']} | {changes} | {error:.1%} |", flush=True)


def main() -> None:
    experiments = {job.__name__: job for job in (twelve, copies, padding, revisions, planted)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )

    def path(text: str) -> Path:
        return Path(text).resolve()

    parser.add_argument("work", type=path, help="a folder for builds and results")
    parser.add_argument("job", choices=[*experiments, "plain", "table", "noise"])
    parser.add_argument("checkout", type=path, nargs="?", help="of a project, with its submodules")
    parser.add_argument("--gradus", type=path, default="build/release/bin/gradus")
    parser.add_argument("--runs", type=int, default=20, help="for each state of the machine")
    parser.add_argument("--patch", type=path)
    for name in ("--build", "--program", "--source", "--old", "--slowed", "--filter"):
        parser.add_argument(name, default="")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    options.directory = options.work

    if options.job == "noise":
        records.print_noise(options.work)
    elif options.job == "table":
        records.print_table(options.work)
    elif options.job != "twelve" and not (options.checkout and options.build and options.program):
        parser.error(f"{options.job} needs a checkout, --build and --program")
    elif options.job == "plain":
        plain(options)
    else:
        options.experiment = experiments[options.job]
        repeat(options)


if __name__ == "__main__":
    main()
