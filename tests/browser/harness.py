"""Headless Chromium, and made-up results to show in it. `gradus` must be on PATH."""

import json
import os
import shutil
import subprocess
import sys
from datetime import datetime, timedelta
from importlib.util import find_spec
from pathlib import Path

SKIPPED = 77
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
if not (CHROMIUM and DRIVER and find_spec("selenium")):
    print("skipped: needs the `browser` packages of scripts/packages.txt")
    sys.exit(SKIPPED)

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

Browser = WebDriver


def start_browser() -> Browser:
    options = Options()
    options.binary_location = str(CHROMIUM)
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--window-size=1280,900",
    ]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium refuses to start as root without it.
    options.arguments.extend(flags)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return WebDriver(service=Service(str(DRIVER)), options=options)


def gradus(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["gradus", *arguments], cwd=folder, text=True)


def write_results(path: Path, run: int, nanoseconds: dict[str, float]) -> None:
    date = datetime.fromisoformat("2024-01-01T00:00+00:00") + timedelta(hours=12 * run)
    rows = [
        {"name": name, "real_time": time, "cpu_time": time, "time_unit": "ns"}
        for name, time in nanoseconds.items()
    ]
    context = {"date": date.isoformat(), "num_cpus": 4}
    path.write_text(json.dumps({"context": context, "benchmarks": rows}))
