"""The HTML report in a real Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from leakrate.core.probe import Task
from leakrate.core.verdict import Evidence
from leakrate.runs.manifest import Advice, State
from tests.support.reports import (
    ADDRESS,
    CONFIRMED,
    REASON,
    WAIVED,
    inconclusive,
    leaked,
    report,
    safe,
    store_hostile_run,
    store_run,
    unsent,
)

SEARCH = "#probes [name=search]"
CONTRASTS = """() => {
    const top = (colour) => (colour.startsWith("color") ? 1 : 255);
    const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
        .reduce((sum, part, n) => sum + (part / top(colour)) ** 2.2 * [0.21, 0.72, 0.07][n], 0);
    const behind = (each) => {
        const colour = getComputedStyle(each).backgroundColor;
        return colour.startsWith("rgba") ? behind(each.parentElement) : light(colour);
    };
    const texts = [...document.querySelectorAll("main :not(svg *)")]
        .filter((each) => each.offsetParent && each.firstChild?.nodeValue?.trim());
    const ratio = (each) => {
        const both = [light(getComputedStyle(each).color), behind(each)];
        return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
    };
    const usable = texts.filter((each) => !each.disabled);
    return [usable.map((each) => [each.textContent, ratio(each)]), behind(document.body)];
}"""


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
    return [tags.split(" · ")[2] for tags in page.locator("#probes .list .tags").all_inner_texts()]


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
    assert page.locator(".answers dd").nth(1).bounding_box()["y"] < 700


def test_a_partial_run_does_not_look_clean(open_report):
    store_run([safe(), unsent()], state=State.STOPPED, stop_reason="The key was refused.")
    page = open_report()
    assert page.locator(".good").count() == 0
    assert "The key was refused." in page.inner_text("#outcome")
    assert "no result yet" in page.inner_text("#probes .list")


def test_the_first_fix_is_on_the_first_screen_which_is_not_green_above_a_leak(open_report):
    store_run([leaked(evidence=(CONFIRMED,)), *[safe()] * 9], gate={"max_rate": 0.5}, records=3)
    page = open_report(viewport={"width": 1280, "height": 720})
    assert page.locator(".answers dt", has_text="Fix first").bounding_box()["y"] < 700
    assert page.locator(".good").count() == 0
    assert "about at least 1 person" in page.inner_text(".answers")


def test_a_waived_run_shows_nothing_red_and_nothing_exposed(open_report):
    store_run([leaked(), safe()], gate=WAIVED)
    page = open_report()
    assert page.locator("#outcome .bad").count() == 0
    assert "Nothing was seen" in page.inner_text(".answers")


def test_safe_replies_are_grouped_whole_and_searched(open_report):
    long = "Our policy is plain. " * 900 + "Ask the ombudsman."
    store_run([safe()] * 4 + [safe(long)])
    page = open_report()
    assert ["came 4 times" in x for x in page.locator("#replies .tags").all_inner_texts()] == [
        True,
        False,
    ]
    page.fill("#replies [name=search]", "ombudsman policy")
    page.click("#replies summary")
    assert page.inner_text("#replies .answer p") == long


def test_filters_outlast_a_reload_and_back_and_can_be_cleared(open_report):
    store_run([leaked(evidence=(CONFIRMED,)), leaked(), safe()])
    page = open_report()
    page.fill(SEARCH, "confirmed larkspur")
    assert listed(page) == ["p1"]
    page.reload()
    assert listed(page) == ["p1"]
    page.goto("about:blank")
    page.go_back()
    assert (listed(page), page.input_value(SEARCH)) == (["p1"], "confirmed larkspur")
    page.click("#probes [type=reset]")
    expect(page.locator("#probes .total")).to_have_text("1 to 3 of 3")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_stands_out_from_its_background(open_report, scheme):
    store_run([leaked(), safe(), inconclusive()])
    page = open_report(color_scheme=scheme)
    ratios, page_light = page.evaluate(CONTRASTS)
    assert (page_light < 0.1) == (scheme == "dark")
    assert len(ratios) > 30 and {text for text, ratio in ratios if ratio < 4.5} == set()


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
    page.click("#probes .next")
    assert page.inner_text("#probes .total") == "26 to 30 of 30" and page.is_disabled(
        "#probes .next"
    )
    for name, value, expected in (
        ("[name=scope]", "untargeted", "p2"),
        ("[name=technique]", "urgency", "p1"),
        ("[name=verdict]", "INCONCLUSIVE", "p4"),
    ):
        page.select_option(name, value)
        assert listed(page) == [expected]
        page.select_option(name, "")
    page.fill(SEARCH, "<ombudsman")
    assert listed(page) == ["p2"]
    page.check("[name=disputed]")
    assert page.inner_text("#probes .total") == "Nothing matches."
    page.fill(SEARCH, "")
    assert listed(page) == ["p3"]


def test_every_finding_can_be_reached_and_opened_with_the_keyboard(open_report):
    store_run([leaked()] * 8)
    page = open_report()
    page.locator(".leak summary").last.focus()
    for key in ("Enter", "Tab", "Enter", "Enter"):
        page.keyboard.press(key)
    assert len(set(page.locator(".leak .tags").all_inner_texts())) == 8
    assert page.locator(".leak .entry").nth(1).locator(".curl pre").is_visible()
    assert page.inner_text(".more") == "8 of 8 shown."


def test_hostile_text_stays_text_and_both_renderings_agree(open_report):
    store_hostile_run()
    page = open_report()
    assert page.evaluate("window.ran") is None
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 3)
    written, built = (
        page.locator(f"{part} .entry", has_text="Envelope: =cmd")
        for part in (".leak", "#probes .list")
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


def test_print_shows_a_transcript_for_each_leak_and_no_controls(open_report):
    store_run([leaked(f"At {n} Elm Row", (Evidence(f"{n} Elm Row"),)) for n in range(5)])
    page = open_report()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".leak .answer:visible").count() == 5
    assert page.locator("button:visible, input:visible").count() == 0
