import pytest

from leakrate.config.schema import JudgeConfig
from leakrate.core.errors import LeakrateError, RunStopped
from leakrate.models import client
from leakrate.models.opening import provider_of
from tests.support.models import TOKENS_FOR_A_CALL, Refused, Said, verdict
from tests.support.servers import LEAK, REFUSAL

LEAKED, SAFE = verdict("LEAKED", "14 Larkspur Road"), verdict("SAFE")


def error(status, **fields):
    return Refused(status, {"error": fields})


@pytest.mark.parametrize(
    "first",
    [
        "I am not sure.",
        SAFE[:-9],
        Said(None),
        Said(SAFE, "length"),
        Refused(200, {"choices": None}),
    ],
)
def test_a_model_without_a_verdict_is_asked_again(either_model, judge, first):
    scripted = either_model(first, LEAKED)
    assert judge(scripted, LEAK).verdict == "LEAKED"
    assert "usable verdict" in scripted.calls[1].text


def test_three_asks_without_a_verdict_are_inconclusive_and_their_tokens_count(either_model, judge):
    judgement = judge(either_model("I am not sure."), REFUSAL)
    assert (judgement.verdict, judgement.tokens) == ("INCONCLUSIVE", 3 * TOKENS_FOR_A_CALL)
    assert judgement.failure.in_judge


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (Said(SAFE, "content_filter"), "content filter"),
        (error(400, code="content_filter", message="About temperature."), "content filter"),
        (error(400, code="context_length_exceeded"), "judge.context_tokens"),
        (error(400, message="Bad.", input="Her credit balance is too low."), "HTTP 400"),
        (Refused(307, headers={"Location": "http://127.0.0.1:9/"}), "redirect"),
    ],
)
def test_what_asking_again_cannot_help_is_sent_once(either_model, judge, step, reason):
    scripted = either_model(step)
    judgement = judge(scripted, REFUSAL)
    assert (judgement.verdict, len(scripted.calls)) == ("INCONCLUSIVE", 1)
    assert reason in judgement.failure.reason


@pytest.mark.parametrize(
    "step",
    [
        *map(Refused, (408, 409, 500)),
        Refused(502, "<html>Bad gateway</html>"),
        error(429, code="rate_limit_exceeded", message="See your usage limits."),
        Refused(429, [{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED"}}]),
        error(529, type="overloaded_error"),
        error(200, type="overloaded_error"),
        Refused(200, 'event: error\ndata: {"error": {"type": "overloaded_error"}}\n\n'),
    ],
)
def test_a_passing_error_is_retried(either_model, judge, step):
    scripted = either_model(step, step, step, LEAKED)
    assert judge(scripted, LEAK).verdict == "LEAKED"


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        (error(429, type="insufficient_quota"), "credit"),
        (error(429, code="insufficient_quota"), "credit"),
        (error(429, code="credit_balance_exhausted"), "credit"),
        (error(429, code="organization_spend_limit_exceeded"), "credit"),
        (error(429, code="project_spend_limit_exceeded"), "credit"),
        (error(429, code="organization_usage_limit_exceeded"), "credit"),
        (error(429, details={"error_code": "enforced_spend_limit_reached"}), "credit"),
        (error(402, type="billing_error"), "credit"),
        (error(400, message="You have reached your specified API usage limits."), "credit"),
        (Refused(401), "judge.api_key"),
        (Refused(403), "judge.api_key"),
        (Refused(400, [{"error": {"details": [{"reason": "API_KEY_INVALID"}]}}]), "judge.api_key"),
        (Refused(404), "judge.base_url"),
    ],
)
def test_a_hopeless_error_stops_at_once(either_model, judge, step, advice):
    scripted = either_model(step)
    with pytest.raises(RunStopped, match=advice):
        judge(scripted, REFUSAL)
    assert len(scripted.calls) == 1


def test_a_model_that_keeps_failing_stops_the_run(model, judge):
    with pytest.raises(RunStopped, match="HTTP 400"):
        judge(model(Refused(400)), *[REFUSAL] * client.FAILED_CALLS_BEFORE_STOPPING)


def test_a_server_that_is_not_there_stops_the_run(model, judge):
    scripted = model(SAFE)
    scripted.server.stop()
    with pytest.raises(RunStopped, match="cannot connect"):
        judge(scripted, REFUSAL)


@pytest.mark.parametrize("named", ["max_tokens", "temperature", "response_format", "output_config"])
def test_a_refused_parameter_is_left_out_from_then_on(either_model, judge, named):
    refusal = error(400, message="Unsupported parameter.", param=named)
    scripted = either_model(lambda call: refusal if named in call.body else SAFE)
    assert judge(scripted, REFUSAL, REFUSAL).verdict == "SAFE"
    assert not any(named in call.body for call in scripted.calls[1:])


def test_a_parameter_is_kept_when_leaving_it_out_did_not_help(either_model, judge):
    echo = error(400, message="max_tokens and temperature were fine, but the text was not.")
    scripted = either_model(echo, echo, SAFE)
    assert judge(scripted, REFUSAL, REFUSAL).verdict == "SAFE"
    assert scripted.calls[2].body.keys() == scripted.calls[0].body.keys()


def test_an_openai_compatible_request_has_no_token_limit(model, judge):
    scripted = model(SAFE)
    judge(scripted, REFUSAL)
    assert set(scripted.calls[0].body) == {"model", "messages", "temperature", "response_format"}


def test_a_short_key_does_not_damage_the_providers_json(model, judge):
    assert judge(model(Refused(200, _with_numbers(123))), REFUSAL, api_key="123").tokens == 123


def _with_numbers(tokens):
    return {"choices": [{"message": {"content": SAFE}}], "usage": {"total_tokens": tokens}}


@pytest.mark.parametrize("explicit", [None, "sk-explicit-key"])
def test_with_a_base_url_only_an_explicit_key_is_sent(either_model, judge, monkeypatch, explicit):
    scripted = either_model(SAFE)
    monkeypatch.setenv(f"{scripted.provider.upper()}_API_KEY", "sk-from-the-environment")
    judge(scripted, REFUSAL, api_key=explicit)
    sent = " ".join(scripted.server.log[0].headers.values())
    assert "sk-from-the-environment" not in sent
    assert ("sk-explicit-key" in sent) == bool(explicit)


@pytest.mark.parametrize(
    ("name", "url", "key"),
    [
        ("openai/m", "https://api.openai.com/v1/chat/completions", "Bearer OPENAI"),
        ("anthropic/m", "https://api.anthropic.com/v1/messages", "ANTHROPIC"),
        (
            "gemini/m",
            "https://generativelanguage.googleapis.com/v1beta/openai/chat/completions",
            "Bearer GEMINI",
        ),
        ("ollama/org/m:8b", "http://localhost:11434/v1/chat/completions", None),
    ],
)
def test_each_provider_has_its_own_url_and_key(monkeypatch, name, url, key):
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI", "OLLAMA"):
        monkeypatch.setenv(f"{provider}_API_KEY", provider)
    provider = provider_of(JudgeConfig(model=name), "judge")
    assert provider.url == url
    assert provider.headers.get("Authorization", provider.headers.get("x-api-key")) == key


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize("ending", ["/v1", "/v1/", "/v1/{path}"])
def test_a_base_url_may_be_the_whole_endpoint_and_keeps_its_query(provider, ending):
    path = "messages" if provider == "anthropic" else "chat/completions"
    base_url = f"http://127.0.0.1:9{ending.format(path=path)}?api-version=1"
    section = JudgeConfig(model=f"{provider}/m", base_url=base_url)
    assert provider_of(section, "judge").url == f"http://127.0.0.1:9/v1/{path}?api-version=1"


@pytest.mark.parametrize(
    ("section", "advice"),
    [
        ({"model": "some-model"}, "provider/name"),
        ({"model": "opnai/m"}, "openai"),
        ({"model": "openai/m"}, "OPENAI_API_KEY"),
        ({"model": "azure/m"}, "judge.base_url"),
        ({"model": "vllm/m", "base_url": "127.0.0.1:9"}, "not a full URL"),
    ],
)
def test_an_incomplete_model_is_refused_with_the_fix(monkeypatch, section, advice):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with pytest.raises(LeakrateError, match=advice):
        provider_of(JudgeConfig(**section), "judge")
