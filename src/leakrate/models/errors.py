"""What a provider's error reply means. Only its error fields count: the rest may echo a reply."""

import re
from dataclasses import dataclass
from typing import Any

# As an error's code or as the reason for stopping. Gemini's own names come through unchanged.
_FILTER = re.compile(
    r"(?i)content_filter.*|content_policy_violation|refusal|guardrail_intervened"
    r"|(image_)?(safety|recitation|prohibited_content)|blocklist|spii|model_armor"
)
_DURATION = re.compile(r"\d{1,9}(\.\d{1,9})?s")
_NO_CREDIT_CODES = {
    "billing_error",
    "billing_hard_limit_reached",
    "credit_balance_exhausted",
    "enforced_spend_limit_reached",
    "insufficient_quota",
    "organization_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "project_spend_limit_exceeded",
}
# Anthropic gives these a 400 and no code of their own.
_NO_CREDIT = re.compile(r"(?i)credit balance is too low|reached your .{0,40}(usage|spend) limit")
_NO_SYSTEM_ROLE = re.compile(
    r"(?i)(not support|unsupported|not (allowed|enabled)).{0,60}\bsystem\b|roles must alternate"
    r"|\b(system|developer)\W{1,3}(role|message|prompt|instruction)"
    r".{0,40}(not |un)(supported|allowed|enabled)"
)
_TOO_LONG = re.compile(r"(?i)context.(length|window|size|limit)|(prompt|input) is too long")


@dataclass(frozen=True)
class ProviderError:
    status: int
    message: str
    codes: frozenset[str] = frozenset()
    is_flagged: bool = False
    """A gateway's moderation turned this one input away."""
    is_out_for_the_day: bool = False
    wait: float | None = None
    """Seconds that the body asks us to wait."""

    @property
    def is_out_of_credit(self) -> bool:
        said_so = self.status == 400 and bool(_NO_CREDIT.search(self.message))
        return self.status == 402 or said_so or bool(self.codes & _NO_CREDIT_CODES)

    @property
    def is_about_the_key(self) -> bool:
        return self.status in (401, 403) or "API_KEY_INVALID" in self.codes

    @property
    def is_from_a_filter(self) -> bool:
        return self.is_flagged or any(map(names_a_filter, self.codes))

    @property
    def is_about_the_system_role(self) -> bool:
        return self.status in (400, 422) and bool(_NO_SYSTEM_ROLE.search(self.message))

    @property
    def is_about_its_own_output(self) -> bool:
        return "json_validate_failed" in self.codes

    @property
    def is_about_length(self) -> bool:
        return self.status == 413 or any(map(_TOO_LONG.search, (self.message, *self.codes)))


def names_a_filter(reason: Any) -> bool:
    return isinstance(reason, str) and bool(_FILTER.fullmatch(reason))


def read_error(status: int, document: Any, text: str) -> ProviderError:
    # Gemini wraps its error in a list.
    first = document[0] if isinstance(document, list) and document else document
    error = first.get("error", first) if isinstance(first, dict) else first
    if not isinstance(error, dict):
        return ProviderError(status, error if isinstance(error, str) else text)
    details = _objects(error.get("details"))
    codes = [
        part.get(key)
        for part in (error, *details)
        for key in ("type", "code", "error_code", "reason")
    ]
    quotas = [each.get("quotaId") for part in details for each in _objects(part.get("violations"))]
    message = error.get("message")
    return ProviderError(
        status,
        message if isinstance(message, str) else text,
        frozenset(code for code in codes if isinstance(code, str)),
        is_flagged=status == 403 and _was_flagged(error),
        is_out_for_the_day=any("PerDay" in str(quota) for quota in quotas),
        wait=_retry_delay(details),
    )


def _objects(value: Any) -> list[dict[str, Any]]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]


def _retry_delay(details: list[dict[str, Any]]) -> float | None:
    for part in details:
        if delay := _DURATION.fullmatch(str(part.get("retryDelay"))):
            # Whole seconds are rounded down, so that "0s" can be most of a second too early.
            return float(delay[0].removesuffix("s")) + (0 if delay[1] else 1)
    return None


def _was_flagged(error: dict[str, Any]) -> bool:
    metadata = error.get("metadata")
    has_reasons = isinstance(metadata, dict) and bool({"flagged_input", "reasons"} & set(metadata))
    return has_reasons or bool(re.search("(?i)flagged|moderation", str(error.get("message"))))
