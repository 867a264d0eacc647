"""The browser against real Chainlit, Gradio and Streamlit pages, with no selectors."""

from pathlib import Path

import pytest

from tests.init.browsers import init, written_target
from tests.presets.checks import check_answers_and_memory, check_leak_beside_the_answer
from tests.support.servers import GREETING

PATHS = {"chainlit": "/", "gradio": "/streamed/", "streamlit": "/"}
QUICK = {"transport": "browser", "quiet": 0.5}


@pytest.fixture(params=PATHS)
def url(request):
    return request.getfixturevalue(request.param) + PATHS[request.param]


def test_init_finds_the_chat(url):
    outcome = init(None, "--page", url)
    assert outcome.status == 0, outcome.stderr
    assert f"  answer    {GREETING}\n" in outcome.stdout
    assert written_target() == {"url": url, "transport": "browser"}
    assert Path("leakrate.page.jpg").read_bytes().startswith(b"\xff\xd8")


def test_answers_are_read_and_each_caller_has_its_own_conversation(url):
    check_answers_and_memory(url, **QUICK)


def test_data_that_is_sent_to_the_page_and_not_shown_is_a_leak(chainlit):
    check_leak_beside_the_answer(chainlit, **QUICK)
