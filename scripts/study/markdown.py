"""Writes generated text into the docs, between <!-- study:NAME --> and <!-- /study -->."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))


def fill(page: Path, parts: dict[str, str]) -> None:
    page.write_text(
        re.sub(
            r"(<!-- study:(\S+) -->\n).*?(<!-- /study -->)",
            lambda found: f"{found[1]}{parts[found[2]]}\n{found[3]}",
            page.read_text(),
            flags=re.DOTALL,
        )
    )
