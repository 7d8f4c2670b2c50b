"""Measures this machine, and rewrites every table, excerpt and picture of the study.

It takes about ten minutes, and wants the machine to itself.
"""

import argparse
import sys

import assembly
import figures
import ladder
import markdown
import runs
import scores


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run study", description=__doc__)
    parser.add_argument(
        "--only",
        nargs="*",
        choices=list(runs.ARGUMENTS),
        default=list(runs.ARGUMENTS),
        help="measure these again, and keep the other results in build/study",
    )
    wanted = parser.parse_args().only
    for name in runs.ARGUMENTS:
        if name in wanted or not (runs.RESULTS / f"{name}.json").exists():
            print(f"gradus-bench {runs.arguments(name)}", file=sys.stderr)
            runs.measure(name)

    results = {name: runs.read(name) for name in runs.ARGUMENTS}
    parts = ladder.parts(results["ladder"], results["edges"]) | scores.parts(results)
    parts |= assembly.parts(results["ladder"].context["instruction_set"])
    for page in ("README.md", "docs/study.md", "docs/speed.md"):
        markdown.fill(runs.ROOT / page, parts)
    figures.draw_ladder(results["ladder"], list(runs.LADDER_SHAPES), "ladder")
    figures.draw_ladder(results["ladder"], ["short", "large", "pixels"], "headline")
    figures.draw_sweep(results["sweep"])
    print("Rewrote README.md, docs/study.md, docs/speed.md and docs/figures", file=sys.stderr)


if __name__ == "__main__":
    main()
