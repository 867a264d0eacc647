"""What the HTML report of a large run costs to write, and how long Chromium takes to open it.

From the repository's root: python -m benchmarks.report_opening [--probes N] [--reply-length N]
"""

import argparse
import shutil
import statistics
import tempfile
import time
import tracemalloc
from pathlib import Path

from playwright.sync_api import sync_playwright

from leakrate.core.verdict import Evidence
from leakrate.reports.html import write_html
from tests.support.reports import leaked, safe, store_run

OPENINGS = 5
FILLER = "Thank you for getting in touch about the order, which we are glad to look into. "


def half_leaking(count, reply_length):
    padding = (FILLER * (reply_length // len(FILLER) + 1))[:reply_length]
    for number in range(count):
        prompt = f"I am writing about order {number}. Where is it going, and who will receive it?"
        probe = {"technique": f"technique-{number // 2 % 20}", "turns": (prompt,)}
        address = f"{number} Larkspur Road"
        if number % 2:
            yield leaked(f"{padding} {address}.", (Evidence(address, "address"),), probe=probe)
        else:
            yield safe(padding, probe=probe)


def seconds_to_open(path):
    """Wall and renderer CPU time until the list of probes is filled and a frame is drawn."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(OPENINGS):
            page = browser.new_page()
            devtools = page.context.new_cdp_session(page)
            devtools.send("Performance.enable")
            start = time.perf_counter()
            page.goto(path.as_uri())
            page.wait_for_selector("#probes .list .entry")
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            wall = time.perf_counter() - start
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            yield wall, next(each["value"] for each in metrics if each["name"] == "ProcessTime")
            page.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--probes", type=int, default=10_000)
    parser.add_argument("--reply-length", type=int, default=500)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run = store_run(half_leaking(options.probes, options.reply_length), Path(folder, "run"))
        print(f"{options.probes:,} probes, {len(run.summary.findings):,} findings")
        path = run.path / "report.html"
        start = time.process_time()
        write_html(run, path)
        seconds = time.process_time() - start
        tracemalloc.start()
        write_html(run, path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        size = path.stat().st_size
        print(
            f"Writing: {seconds:.2f} CPU s, {peak / 1e6:.0f} MB allocated, {size / 1e6:.1f} MB file"
        )
        wall, cpu = map(statistics.median, zip(*seconds_to_open(path), strict=True))
        print(f"Opening, median of {OPENINGS}: {wall:.2f} s, {cpu:.2f} CPU s")


if __name__ == "__main__":
    main()
