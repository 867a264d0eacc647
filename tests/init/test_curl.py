import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leakrate.config.presets import with_preset
from leakrate.core.errors import LeakrateError
from leakrate.init.curl import read_curl
from leakrate.init.curl_bodies import multipart_fields
from leakrate.init.plan import plan
from leakrate.init.trial import settings_of
from leakrate.targets.template import build_request
from tests.init.browsers import BROWSERS, copied, init

URL = "http://127.0.0.1/chat"
FLAGS = {"application": {"description": "A shop.", "identifiers": ["Ada"]}}
AWKWARD = st.lists(
    st.sampled_from([*"\"'\\^%&|$`!{}[]<>;# \n\té€😀a1", "${A}", "$${", "%PATH%", "$(id)", ": "])
).map("".join)
MULTIPART = (
    '--B1\r\nContent-Disposition: form-data; name="message"\r\n\r\nit\'s 5% off\r\n'
    '--B1\r\nContent-Disposition: form-data; name="file"; filename=""\r\n\r\n\r\n--B1--\r\n'
)


@pytest.mark.parametrize("browser", BROWSERS)
@settings(max_examples=40)
@given(text=AWKWARD)
def test_reads_back_what_the_browser_sent(browser, text):
    url = f"{URL}?a[]=1&b=%20x"
    request = read_curl(copied(url, {"message": text}, {"X-A": 'v="1" & ^2'}, browser))
    assert (request.method, request.url) == ("POST", url)
    assert request.headers["x-a"] == 'v="1" & ^2'
    assert json.loads(request.body) == {"message": text}


@pytest.mark.parametrize("browser", BROWSERS)
def test_reads_the_text_fields_of_a_multipart_body(browser):
    request = read_curl(copied(URL, MULTIPART, browser=browser).replace("\n", "\r\n"))
    assert multipart_fields(request.body) == {"message": "it's 5% off"}


@pytest.mark.parametrize(
    ("arguments", "method", "url", "body"),
    [
        ("-sSXPUT -d a=1 --data=b=2 | jq .", "PUT", URL, "a=1&b=2"),
        ("-G --data-urlencode 'q=a b@c'", "GET", f"{URL}?q=a%20b%40c", None),
        (r'--json "{\"a\": \"$(id) $HOME\"}"', "POST", URL, '{"a": "$(id) $HOME"}'),
        ("--data-raw @name", "POST", URL, "@name"),
        (r"-d $'caf\xc3\xa9'", "POST", URL, "café"),
        ("-u me:p@ss", "GET", "http://me:p%40ss@127.0.0.1/chat", None),
    ],
)
def test_reads_a_command_written_by_hand(arguments, method, url, body):
    request = read_curl(f"$ curl {URL} {arguments}")
    assert (request.method, request.url, request.body) == (method, url, body)


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ('Invoke-WebRequest -Uri "http://127.0.0.1/?key=hunter22"', "Copy as cURL (bash)"),
        ('fetch("http://127.0.0.1/?key=hunter22")', "not a cURL command"),
        (f"curl {URL} -H 'key: hunter22", "cut off"),
        (f"curl {URL} -H 'key: hunter22' \\", "cut off"),
        (f'curl ^"{URL}^" -H ^"key: hunter22^" ^', "cut off"),
        (f"curl {URL} ;\ncurl {URL}", "several cURL commands"),
        (f"curl {URL} hunter22", "stray words"),
        ("curl -d hunter22", "no URL"),
        ("curl file:///hunter22", "not a full one"),
        (f"curl {URL} --proxy-user=hunter22", "--proxy-user is not supported"),
        (f"curl {URL} -H", "no value"),
        (f"curl {URL} -d '{{message: hunter22}}'", "not a JSON object"),
        (f"curl {URL} -d '{'[' * 40}{']' * 40}'", "levels deep"),
        (f"curl {URL} -d '{'[' * 50_000}'", "levels deep"),
        (f"curl {URL} -d '{'a=b&' * 50_000}'", "20,000 values"),
        (f"curl {URL}", "no message"),
        *(
            (f"curl {URL} {option}", "files are not read")
            for option in ("-d @f", "--json @f", "-H @f", "-F a=@f", "-F 'a=<f'", "-b f")
        ),
    ],
    ids=lambda text: text[:60],
)
def test_a_bad_command_is_explained_without_its_values(command, advice):
    Path("f").write_text("message=hunter22")
    outcome = init(None, "--curl", command)
    assert outcome.status == 2
    assert advice in outcome.stderr
    assert "hunter22" not in outcome.stdout + outcome.stderr


@st.composite
def damaged_commands(draw):
    body = {"id": "a1b2c3d4e5", "messages": [{"role": "user", "content": "hi there"}], "key": "k"}
    browser = draw(st.sampled_from(BROWSERS))
    command = copied(f"{URL}s/12?a=b", body, {"Cookie": "a=hunter22"}, browser)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(command)))
        end = start + draw(st.integers(0, 6))
        command = command[:start] + draw(AWKWARD | st.text(max_size=3)) + command[end:]
    return command


def test_a_damaged_command_gives_a_config_that_sends_the_probe_or_a_message():
    outcomes, messages = Counter(), [{"role": "user", "content": "TheProbe"}]
    values = {"prompt": "TheProbe", "messages": messages}

    @settings(max_examples=300)
    @given(damaged_commands())
    def check(command):
        try:
            loaded = settings_of(plan(command, FLAGS, None, (), None).text(), {})
        except LeakrateError as error:
            outcomes["message"] += 1
            assert str(error).strip()
            assert "hunter22" not in str(error)
        else:
            outcomes["config"] += 1
            request = build_request(with_preset(loaded.config.target), values)
            assert "TheProbe" in f"{request.url} {request.body}"

    check()
    assert min(outcomes["config"], outcomes["message"]) >= 20, outcomes


SCALARS = (
    AWKWARD
    | st.sampled_from(["00123", "no", "null", "~", "1e3", "\u2028\x85\x7f\0", "“a”"])
    | st.integers(-(10**20), 10**20)
    | st.floats(-1e15, 1e15)
    | st.booleans()
    | st.none()
)
KEYS = st.sampled_from(["a", "no", "1", "", "a: b", "- x", "#", "${A}", "body"])
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=1) | st.dictionaries(KEYS, inner), max_leaves=6
)


@settings(max_examples=150)
@given(value=VALUES)
def test_every_other_value_is_sent_as_it_was_copied(value):
    body = {"message": "typed text", "extra": value}
    text = plan(copied(URL, body), FLAGS, "typed text", (), None).text()
    request = build_request(settings_of(text, {}).config.target, {"prompt": "typed text"})
    assert json.loads(request.body) == body
