"""Opens each kind of report in a browser and uses it as a reader would."""

import json
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

from harness import Browser, gradus, start_browser, write_results

MARKUP = '</script><img src=x onerror="console.error(1)"><b>&amp;{{data}}'
PLOTS = "[...document.querySelectorAll('.plot')]"


class ReportTest(unittest.TestCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def tearDown(self) -> None:
        self.assertEqual(self.value("document.querySelectorAll('img').length"), 0)
        self.assertEqual(self.value("performance.getEntriesByType('resource')"), [])
        self.assertEqual(self.browser.execute("getLog", {"type": "browser"})["value"], [])

    def value(self, expression: str) -> Any:
        script = {"script": f"return {expression}", "args": []}
        return self.browser.execute("w3cExecuteScript", script)["value"]

    def wait_for(self, condition: str) -> None:
        for _ in range(400):
            if self.value(f"Boolean({condition})"):
                return
            time.sleep(0.05)
        self.fail(f"never true: {condition}")

    def shown(self, selector: str) -> Any:
        return self.value(
            f"[...document.querySelectorAll('{selector}')]"
            ".filter(each => !each.closest('[hidden]')).map(each => each.textContent)"
        )

    def open_report(self, *arguments: str) -> None:
        gradus(self.folder, "report", *arguments, "-o", "page.html")
        self.emulate(width=1280, scheme="light")
        self.browser.get((self.folder / "page.html").as_uri())

    def emulate(self, width: int, scheme: str) -> None:
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def search(self, text: str) -> None:
        self.browser.find_element("css selector", "input").send_keys(text)

    def hover(self, plot: int, point: int) -> Any:
        self.wait_for(f"{PLOTS}[{plot}].chart")
        place = self.value(f"""(plot => {{
            const mark = plot.chart.getDatasetMeta(0).data[{point}];
            const box = plot.firstChild.getBoundingClientRect();
            const x = Math.max(mark.x - 1, plot.chart.chartArea.left + 2);  // A bar can be tiny.
            return {{x: box.left + x, y: box.top + mark.y}};
        }})({PLOTS}[{plot}])""")
        self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": "mouseMoved", **place})
        self.wait_for("!document.getElementById('tooltip').hidden")
        return self.shown("#tooltip div")

    def check_dark_phone(self) -> None:
        page = "getComputedStyle(document.body).backgroundColor"
        light = self.value(page)
        self.emulate(width=360, scheme="dark")
        self.wait_for(f"{page} !== '{light}' && Chart.defaults.color === colour('muted')")
        self.wait_for("document.documentElement.scrollWidth <= innerWidth")

    def test_history(self) -> None:
        for run in range(24):
            times = {MARKUP: 100.0 if run < 16 else 150.0, "parse": 80.0 if run < 8 else 40.0}
            write_results(self.folder / "run.json", run, times | {"steady": 5.0})
            gradus(self.folder, "record", "run.json", "--history=h", f"--commit=<i>{run}")
        self.open_report("--history=h", f"--title={MARKUP}")

        self.assertEqual(self.shown("h1, h2"), [MARKUP, "Recent changes", "Trends"])
        self.assertEqual(self.shown(".commit h3"), ["<i>16", "<i>8"])
        self.assertEqual(self.shown(".change .badge"), ["▲ +50.0%", "▼ −50.0%"])
        self.assertEqual(self.shown(".trend h3"), [MARKUP, "parse", "steady"])
        self.assertEqual(
            self.hover(plot=0, point=16),
            ["150 ns at <i>16", "2024-01-09", "The level changed here by +50.0%"],
        )
        self.search("STEAD")
        self.assertEqual(self.shown(".trend h3"), ["steady"])
        self.browser.find_element("css selector", ".change button").click()
        self.assertEqual(self.shown(".trend h3"), [MARKUP])
        self.check_dark_phone()

    def test_empty_history(self) -> None:
        self.open_report("--history=.")
        self.assertEqual(self.shown(".lead"), ["0 runs of 0 benchmarks"])

    def test_comparison(self) -> None:
        rows = [
            {"name": "calm", "verdict": "same", "ratio": 1, "low": 0.99, "high": 1.01},
            {"name": "fresh", "verdict": "added"},
            {"name": MARKUP, "verdict": "slower", "ratio": 1.1, "low": 1.08, "high": 1.13},
        ]
        (self.folder / "ratios.json").write_text(json.dumps({"benchmarks": rows}))
        self.open_report("ratios.json")

        self.assertEqual(self.shown(".outcome"), ["Failed: 1 slower, of 3 benchmarks."])
        self.assertEqual(self.shown(".ratios td:first-child"), [MARKUP, "fresh", "calm"])
        self.assertIn("+10.0% (+8.0% to +13.0%)", self.shown("tr.slower td"))
        band, interval, dot = self.value(
            "['band', 'range', 'dot'].map(name =>"
            " document.querySelector(`tr.slower .${name}`).getBoundingClientRect())"
        )
        edges = [band["right"], interval["left"], dot["left"], interval["right"]]
        self.assertEqual(edges, sorted(edges))
        self.check_dark_phone()
        self.search("calm")
        self.assertEqual(self.shown(".ratios td:first-child"), ["calm"])

    def test_any_programs_results(self) -> None:
        write_results(self.folder / "run.json", 0, {MARKUP: 1500.0})
        self.open_report("run.json")
        self.assertEqual(self.shown(".card td"), [MARKUP, "1.5 µs"])

    def test_gradus_bench(self) -> None:
        options = [
            "--shape=200x8,900x40",
            "--threads=1,2",
            "--only=scalar,xsimd,openmp,read,fma",
            "--benchmark_repetitions=1",
            "--benchmark_min_time=0.001",
            "--benchmark_out=run.json",
        ]
        subprocess.run(["gradus-bench", *options], cwd=self.folder, check=True, capture_output=True)
        self.open_report("run.json")

        self.wait_for(f"{PLOTS}.filter(plot => plot.chart).length === 5")
        ladder, errors, throughput, roofline, scaling = self.value(
            f"{PLOTS}.map(plot => Object.fromEntries("
            "plot.chart.data.datasets.map(set => [set.label ?? 'bars', set.data.length])))"
        )
        self.assertEqual(ladder, errors)
        self.assertEqual(throughput["read ceiling"], 2)
        self.assertEqual(roofline["roof"], 3)
        self.assertIn("openmp", scaling)
        self.assertIn("900x40", self.hover(plot=0, point=0)[1])
        self.browser.find_element("css selector", "option").click()
        self.wait_for(f"{PLOTS}[0].chart.data.datasets[0].describe(0)[1].includes('200x8')")
        self.check_dark_phone()


if __name__ == "__main__":
    unittest.main()
