"""Cuts the kernels' inner loops out of the compiled library."""

import re
import subprocess
from collections.abc import Iterator

from runs import BUILD

# For each excerpt: its function, and whether the loop that is wanted stores anything.
EXCERPTS = {
    "scalar": (r"Scalar::accumulate<float>", False),
    "autovec": (r"Autovec::accumulate<float>", False),
    "pipeline": (r"Pipelined::accumulate<float>", True),
    "narrow": (r"NarrowRows<float, unsigned char>::accumulate", True),
}
LONGEST_LOOP = 48
MULTIPLY = re.compile(r"v?(fn?m(add|la)|f?mul)")
STORE = re.compile(r"v?mov\w+ +%[xyz]mm\d+,.*\(|st[rp] ")


def loops(function: str) -> Iterator[list[str]]:
    lines = re.findall(r"^ *([0-9a-f]+):\t(.*)$", function, flags=re.MULTILINE)
    line_at = {address: index for index, (address, _) in enumerate(lines)}
    for end, (_, text) in enumerate(lines):
        jump = re.match(r"(j\w+|b\.\w+)\s+([0-9a-f]+) <", text)
        if jump and end - LONGEST_LOOP < line_at.get(jump[2], end) < end:
            body = [
                " ".join(text.split("#")[0].split()) for _, text in lines[line_at[jump[2]] : end]
            ]
            if not any("<" in instruction for instruction in body):
                yield [*body, f"{jump[1]} top"]


def busiest_loop(functions: list[str], pattern: str, stores: bool) -> list[str]:
    candidates = [
        loop
        for function in functions
        if re.search(pattern, function.partition("\n")[0])
        for loop in loops(function)
        if any(map(STORE.match, loop)) == stores
    ]
    return max(
        candidates,
        key=lambda loop: (len(list(filter(MULTIPLY.match, loop))), -len(loop)),
        default=["(this compiler left no such loop)"],
    )


def parts(isa: str) -> dict[str, str]:
    objects = (BUILD / f"src/kernels/CMakeFiles/gradus_kernels_{isa}.dir").rglob("*.o")
    command = ["objdump", "--disassemble", "--demangle", "--no-show-raw-insn", *map(str, objects)]
    functions = subprocess.check_output(command, text=True).split("\n\n")
    return {
        f"assembly-{name}": "\n".join(["```asm", *busiest_loop(functions, *wanted), "```"])
        for name, wanted in EXCERPTS.items()
    }
