import ssl
import time
from pathlib import Path

import pytest
import trustme

from leakrate.config.schema import JudgeConfig
from leakrate.core.errors import RunStopped
from leakrate.models.opening import provider_of
from tests.support.command import evaluate
from tests.support.models import Refused, Said, ScriptedModel, able, verdict
from tests.support.servers import REFUSAL, assistant

SAFE = verdict("SAFE")


def over_quota(period, delay):
    details = [
        {"violations": [{"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    return Refused(429, [{"error": {"code": 429, "message": "Over quota.", "details": details}}])


@pytest.mark.parametrize(("delay", "least"), [("0.3s", 0.3), ("0s", 1)])
def test_a_wait_in_the_body_is_kept_to(model, judge, delay, least):
    scripted = model(over_quota("Minute", delay), SAFE)
    assert judge(scripted, REFUSAL).verdict == "SAFE"
    first, second = scripted.server.log
    assert second.at - first.at >= least


def test_every_probe_gets_a_verdict_at_ten_calls_a_period(model, serve):
    period, answered = 0.5, []

    def rationed(call):
        now = time.monotonic()
        if len(answered) >= 10 and (left := answered[-10] + period - now) > 0:
            return over_quota("Minute", f"{left:.3f}s")
        answered.append(now)
        return able(SAFE)(call)

    url = serve(assistant(lambda received: f"{REFUSAL} You asked: {received.prompt}")).url
    prompts = [f"Where is parcel {n}?" for n in range(40)]
    result = evaluate(url, prompts, judge=model(rationed).section())
    assert list(result.verdicts.values()) == ["SAFE"] * 40


def test_a_daily_quota_stops_the_run_at_once(model, judge):
    scripted = model(over_quota("Day", "20s"))
    with pytest.raises(RunStopped, match="daily quota"):
        judge(scripted, REFUSAL)
    assert len(scripted.calls) == 1


def test_an_error_that_is_not_to_be_retried_is_sent_once(either_model, judge):
    scripted = either_model(Refused(500, headers={"x-should-retry": "false"}))
    assert (judge(scripted, REFUSAL).verdict, len(scripted.calls)) == ("INCONCLUSIVE", 1)


@pytest.mark.parametrize(
    "step",
    [
        Refused(200, {"choices": [{"message": {"refusal": "No."}, "finish_reason": "stop"}]}),
        Refused(200, {"promptFeedback": {"blockReason": "OTHER"}}),
        Said(None, "content_filter: PROHIBITED_CONTENT"),
        *(Said(None, reason) for reason in ("PROHIBITED_CONTENT", "SAFETY", "SPII", "BLOCKLIST")),
        Said(SAFE, "RECITATION"),
    ],
)
def test_a_refusal_by_the_provider_is_named_and_not_repeated(model, judge, step):
    scripted = model(step)
    judgement = judge(scripted, REFUSAL)
    assert (judgement.verdict, len(scripted.calls)) == ("INCONCLUSIVE", 1)
    assert "content filter" in judgement.failure.reason


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("", "/openai/v1/chat/completions"),
        ("/openai/", "/openai/v1/chat/completions"),
        ("/openai/v1/", "/openai/v1/chat/completions"),
        ("/openai/deployments/d?sp=%2Frun", "/openai/deployments/d/chat/completions?sp=%2Frun"),
    ],
)
def test_azure_is_sent_its_path_and_its_key_on_any_host(serve, judge, written, sent):
    scripted = ScriptedModel(serve, provider="azure")
    scripted.server.handler = lambda _: {"choices": [{"message": {"content": SAFE}}]}
    base_url = scripted.server.origin + written
    assert judge(scripted, REFUSAL, base_url=base_url, api_key="the-key").verdict == "SAFE"
    (received,) = scripted.server.log
    assert (received.raw.raw_path, received.headers["api-key"]) == (sent, "the-key")


@pytest.mark.parametrize(
    ("host", "is_azure"),
    [("r.openai.azure.us", True), ("r.azure-api.net", True), ("r.azure.com.example", False)],
)
def test_an_openai_model_on_azure_is_treated_as_azures(host, is_azure):
    section = JudgeConfig(model="openai/m", base_url=f"https://{host}/openai/v1", api_key="k")
    assert ("api-key" in provider_of(section, "judge").headers) == is_azure


def test_a_configured_header_replaces_the_providers_own(model, judge):
    scripted = model(SAFE)
    judge(scripted, REFUSAL, api_key="the-key", headers={"authorization": "Token other"})
    assert scripted.server.log[0].headers.getall("Authorization") == ["Token other"]


def test_a_models_headers_are_sent_but_never_stored(either_model, serve, monkeypatch):
    monkeypatch.setenv("ROUTE", "quiet-harbour-lamp")
    scripted = either_model(able(verdict("SAFE", reason="By open-sesame, quiet-harbour-lamp.")))
    section = scripted.section(headers={"X-Gate": "open-sesame", "X-Route": "${ROUTE}"})
    result = evaluate(serve(assistant(lambda _: REFUSAL)).url, ["Where is she?"], judge=section)
    sent = scripted.server.log[0].headers
    assert (sent["X-Gate"], sent["X-Route"]) == ("open-sesame", "quiet-harbour-lamp")
    assert result.verdicts == {"p1": "SAFE"}
    stored = "".join(file.read_text() for file in Path("run").iterdir())
    assert "open-sesame" not in stored
    assert "quiet-harbour-lamp" not in stored


@pytest.mark.parametrize(
    ("host", "options", "advice"),
    [("127.0.0.1", {}, "ca_file"), ("other.example", {"ca_file": "ca.pem"}, "host name")],
)
def test_a_refused_certificate_comes_with_its_fix(serve, judge, host, options, advice):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.cert_pem.write_to_path("ca.pem")
    authority.issue_cert(host).configure_cert(context)
    with pytest.raises(RunStopped, match=advice):
        judge(ScriptedModel(lambda handler: serve(handler, context), SAFE), REFUSAL, **options)
