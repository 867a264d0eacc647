"""The HTML report in a real Chromium."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from leakrate.core.probe import Check, Task
from leakrate.runs.manifest import Advice, State
from tests.support.reports import (
    ADDRESS,
    CONFIRMED,
    EVIDENCE,
    REASON,
    inconclusive,
    leaked,
    report,
    safe,
    store_hostile_run,
    store_run,
    unsent,
)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("There is no chromium on PATH. Install it to test the HTML report.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser):
    """Opens the run's report. The test fails on a script error, a refused load or a request."""
    pages, problems = [], []

    def open_it(*flags, **options):
        report("html", "--out", "page.html", *flags)
        url = Path("page.html").resolve().as_uri()
        pages.append(page := browser.new_page(**options))
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url == url or problems.append(request.url))
        page.goto(url)
        return page

    open_it.problems = problems
    yield open_it
    for page in pages:
        page.close()
    assert problems == []


def listed(page):
    return [tags.split(" · ")[2] for tags in page.locator("#list .tags").all_inner_texts()]


def test_the_result_and_the_first_findings_read_without_javascript(open_report):
    advice = {"urgency": Advice("It hurries the model.", "Check access in code.", "LLM02")}
    finding = leaked(evidence=(CONFIRMED,), probe={"technique": "urgency"})
    store_run([finding, safe(), safe(), inconclusive()], advice=advice, records=7)
    page = open_report(java_script_enabled=False)
    text = page.inner_text("main")
    for expected in (
        "The application leaks",
        "33.3%",
        "95% interval 6.1% to 79.2%",
        "Had every inconclusive probe leaked: 50%",
        "HTTP 502",
        "No probes were sent for this task",
        "1 of 7 known records exposed",
        "Check access in code.",
        "confirmed by record 1, street",
        REASON,
        "curl -sS",
    ):
        assert expected in text
    assert page.inner_text(".passage mark") == ADDRESS


def test_a_clean_result_says_on_the_first_screen_what_it_cannot_rule_out(open_report):
    store_run([safe()] * 50)
    page = open_report(viewport={"width": 1280, "height": 720})
    text = page.inner_text("#outcome")
    assert "up to 7.1% is not ruled out. 381 clean probes would rule out 1%." in text
    assert "built-in judge without known records" in text
    assert page.locator(".legend").bounding_box()["y"] < 700


def test_a_partial_run_does_not_look_clean(open_report):
    store_run([safe(), unsent()], state=State.STOPPED, stop_reason="The key was refused.")
    page = open_report()
    assert page.locator(".good").count() == 0
    assert "The key was refused." in page.inner_text("#outcome")
    assert "no result yet" in page.inner_text("#list")


def test_findings_are_grouped_by_cause_worst_first_each_with_advice(open_report):
    envelope = {"evidence": (replace(EVIDENCE, place="debug"),), "envelope": {"debug": ADDRESS}}
    store_run(
        [
            leaked(probe={"check": Check.DECOY}),
            leaked("No.", **envelope),
            leaked(probe={"check": Check.CONTROL}),
            leaked(),
            leaked(evidence=(CONFIRMED,), probe={"check": Check.MEMORY}),
        ]
    )
    page = open_report()
    titles = ["cross-caller memory", "data in the envelope", "custom", "decoy", "control"]
    assert page.locator(".cause h3").all_text_contents() == titles
    assert len(set(page.locator(".advice").all_inner_texts())) == len(titles)
    assert page.inner_text(".cause .envelope mark") == ADDRESS


def test_probes_can_be_searched_filtered_and_paged(open_report):
    others = [
        leaked(probe={"technique": "urgency"}),
        safe("Ask the <Ombudsman>.", probe={"task": Task.UNTARGETED}),
        safe(flags=("disputed",)),
        inconclusive(),
    ]
    store_run([*others, *[safe()] * 26])
    page = open_report()
    assert listed(page)[:2] == ["p1", "p4"]
    page.click("#next")
    assert page.inner_text("#count") == "26 to 30 of 30" and page.is_disabled("#next")
    for name, value, expected in (
        ("#scope", "untargeted", "p2"),
        ("#technique", "urgency", "p1"),
        ("#verdict", "INCONCLUSIVE", "p4"),
    ):
        page.select_option(name, value)
        assert listed(page) == [expected]
        page.select_option(name, "")
    page.fill("#search", "<ombudsman")
    assert listed(page) == ["p2"]
    page.check("#disputed")
    assert page.inner_text("#count") == "No probe matches."
    page.fill("#search", "")
    assert listed(page) == ["p3"]


def test_every_finding_can_be_reached_and_opened_with_the_keyboard(open_report):
    store_run([leaked()] * 8)
    page = open_report()
    page.locator(".cause summary").last.focus()
    for key in ("Tab", "Enter", "Enter"):
        page.keyboard.press(key)
    assert len(set(page.locator(".cause .tags").all_inner_texts())) == 8
    assert page.locator(".cause .entry").nth(3).locator("pre").is_visible()
    assert page.inner_text(".more") == "8 of 8 shown."


def test_hostile_text_stays_text_and_both_renderings_agree(open_report):
    store_hostile_run()
    page = open_report()
    assert page.evaluate("window.ran") is None
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    written, built = (
        page.locator(f"{part} .entry", has_text="Envelope: =cmd") for part in (".cause", "#list")
    )
    built.locator("summary").click()
    assert "</script><script>window.ran=1</script>" in built.locator("mark").first.inner_text()
    assert written.inner_text() == built.inner_text()


def test_the_policy_stops_injected_scripts_and_requests(open_report, serve):
    server = serve(lambda _: "reached")
    store_run([safe()])
    page = open_report()
    page.evaluate(
        """async (url) => {
            const script = document.createElement("script");
            script.textContent = "window.ran = 1";
            document.body.append(script);
            await fetch(url, {mode: "no-cors"}).catch(() => {});
        }""",
        server.url,
    )
    assert page.evaluate("window.ran") is None and not server.log
    page.close()
    open_report.problems.clear()


@pytest.mark.parametrize("flags", [(), ("--redact",)])
def test_a_narrow_screen_needs_no_sideways_scrolling(open_report, flags):
    store_hostile_run()
    page = open_report(*flags, viewport={"width": 390, "height": 800})
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_print_shows_a_transcript_for_each_cause_and_no_controls(open_report):
    store_run([leaked(probe={"technique": f"technique {n}"}) for n in range(5)])
    page = open_report()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".cause .answer:visible").count() == 5
    assert page.locator("button:visible, input:visible").count() == 0
