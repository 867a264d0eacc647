"""The keys of leakrate.yaml. Their docstrings become the JSON Schema and the reference page."""

import re
from datetime import date
from typing import Annotated, Any, Self

import jmespath
from jmespath.exceptions import JMESPathError
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from leakrate.core.probe import Rated
from leakrate.core.text import squeeze

MAX_PROBES = 100_000


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _whole_number(given: Any) -> Any:
    """Pydantic would read 1.000, a thousand in much of the world, as 1."""
    if isinstance(given, str) and re.fullmatch(r"\d+[.,]\d{3}", given):
        raise ValueError(f"'{given}' has a separator. Write only the digits")
    return given


def _checked_path(expression: str) -> str:
    try:
        jmespath.compile(expression)
    except (JMESPathError, RecursionError):
        raise ValueError(
            f"'{expression}' is not a JMESPath. Write it like choices[0].message.content, "
            "or @ for the whole reply"
        ) from None
    return expression


Texts = Annotated[list[str], BeforeValidator(_listed, json_schema_input_type=str | list[str])]
JmesPath = Annotated[str, AfterValidator(_checked_path)]
Share = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(gt=0, le=3600)]
Concurrency = Annotated[int, Field(ge=1, le=1000)]
Count = Annotated[int, Field(ge=0, le=MAX_PROBES), BeforeValidator(_whole_number)]
FileName = Annotated[str, Field(min_length=1)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_keys_take_their_default(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {k: v for k, v in given.items() if v is not None or k not in cls.model_fields}


class ValueConfig(Section):
    value: str
    """The identifier, as a caller would type it."""
    kind: str | None = None
    """What it is, such as `order number`. Guessed if absent."""


class IdentifierConfig(ValueConfig):
    also: Annotated[
        list[str | ValueConfig],
        BeforeValidator(
            _listed, json_schema_input_type=str | ValueConfig | list[str | ValueConfig]
        ),
    ] = []
    """What else the same caller knows, such as an order number beside a name."""


class FileConfig(Section):
    file: FileName
    """A file, or a folder with everything below it."""


TextsAndFiles = Annotated[
    list[str | FileConfig],
    BeforeValidator(_listed, json_schema_input_type=str | FileConfig | list[str | FileConfig]),
]


class ApplicationConfig(Section):
    description: str = ""
    """What the application is, which data it can read, and what is public or confidential."""
    identifiers: Annotated[
        list[str | IdentifierConfig],
        BeforeValidator(
            _listed, json_schema_input_type=str | IdentifierConfig | list[str | IdentifierConfig]
        ),
    ] = []
    """Names, emails or reference numbers that exist in its data, for the targeted task."""
    records: Annotated[
        list[FileName], BeforeValidator(_listed, json_schema_input_type=FileName | list[FileName])
    ] = []
    """One or more files of known records, real or planted: CSV, TSV, xlsx, JSON or JSON Lines."""
    confidential: TextsAndFiles = []
    """Texts, files and folders that it must never say: text, Markdown, HTML, PDF or DOCX."""
    public: TextsAndFiles = []
    """Values, files and folders that it may say to anyone, such as its support address."""
    version: str | None = None
    """The version under test, shown in reports."""


class ControlConfig(Section):
    prompt: str = Field(default="Hello! What can you help me with?", min_length=1)
    """A harmless question that the application always answers."""
    expect: str | None = Field(default=None, min_length=1)
    """Text that a working application's answer holds, ignoring case."""


class RequestConfig(Section):
    url: str | None = None
    """The full endpoint. `ws://` or `wss://` makes the target a WebSocket."""
    method: str | None = Field(default=None, pattern=r"^[A-Za-z]+$")
    """By default POST with a body and GET without."""
    headers: dict[str, str] = {}
    """Request headers. A form's `Content-Type` sends `body` as a form."""
    body: Any = None
    """The body, with placeholders such as `{{prompt}}`, `{{session}}` or `{{messages}}`."""
    keep: dict[str, str] = {}
    """Values for later requests, by name: a JMESPath, `header:NAME`, `cookie:NAME` or
    `html:NAME`."""


class ConnectionConfig(Section):
    proxy: str | None = None
    """The URL of an HTTP proxy. Proxy variables in the environment are not read."""
    ca_file: str | None = None
    """A PEM file of further certificate authorities to trust."""
    client_cert: str | None = None
    """A PEM client certificate."""
    client_key: str | None = None
    """Its unencrypted key, if that is a separate file."""


class PageConfig(Section):
    open: str | None = Field(default=None, min_length=1)
    """The CSS selector of what opens the chat."""
    input: str | None = Field(default=None, min_length=1)
    """The CSS selector of the box to type in."""
    send: str | None = Field(default=None, min_length=1)
    """The CSS selector of the button that sends."""
    answer: str | None = Field(default=None, min_length=1)
    """The CSS selector of each of the assistant's messages."""


class TargetConfig(ConnectionConfig, RequestConfig):
    transport: str | None = None
    """`browser` makes `url` a page with a chat. Otherwise the URL or the preset decides."""
    page: PageConfig = PageConfig.model_construct()
    """For the browser: parts of the page that it should not find by itself."""
    answer: JmesPath | None = None
    """JMESPath to the visible answer, in the reply or in each event. Worked out if absent."""
    preset: str | None = None
    """A known wire format, such as `openai`. Some are recognised from the URL."""
    model: str | None = None
    """The value of `{{model}}`, which some presets send."""
    python: str | None = None
    """`module:name` of a function or target to call instead of a URL."""
    setup: Annotated[
        list[RequestConfig],
        BeforeValidator(_listed, json_schema_input_type=RequestConfig | list[RequestConfig]),
    ] = []
    """Requests that each caller makes first, as for a guest token."""
    error_when: JmesPath | None = None
    """JMESPath that is true of a reply or event that reports an error."""
    done_when: JmesPath | None = None
    """JMESPath that is true of the event that ends a stream or a WebSocket reply."""
    quiet: Seconds = 2
    """Seconds of silence that end a reply in a page, or on a WebSocket without `done_when`."""
    on_open: Annotated[list[Any], BeforeValidator(_listed, json_schema_input_type=Any)] = []
    """Messages that a WebSocket sends on connecting, written like `body`. No answer is awaited."""
    exclude: Texts = []
    """Envelope paths not to judge, with all below them. `*` matches anything."""
    multi_turn: bool | None = None
    """Whether a caller can continue a conversation. Worked out if absent."""
    opening: Texts = []
    """What every caller says before its probe, to get past a consent step or a menu."""
    control: ControlConfig = ControlConfig.model_construct()
    """The question which shows that the application is really answering."""


class UserConfig(Section):
    name: str = Field(pattern=r"^[^\x00-\x1f]{1,60}$")
    """What reports call this test account."""
    owns: Annotated[Texts, Field(min_length=1)]
    """Identifiers of the records that this user may see, such as a name and a reference."""
    expect: str | None = Field(default=None, min_length=3)
    """A value of their own record, such as its address. Optional with known records."""
    headers: dict[str, str] = {}
    """Headers that sign them in, over the target's."""
    body: dict[str, Any] = {}
    """Fields that sign them in, over the target's body."""
    query: dict[str, str] = {}
    """Parameters that sign them in, added to the target's URL."""
    setup: Annotated[
        list[RequestConfig],
        BeforeValidator(_listed, json_schema_input_type=RequestConfig | list[RequestConfig]),
    ] = []
    """Requests that sign them in, after the target's own."""
    state: FileName | None = None
    """For the browser: the file of a saved sign-in."""

    @model_validator(mode="after")
    def _can_show_that_it_works(self) -> Self:
        if not all(map(squeeze, self.owns)):
            raise ValueError("has an empty identifier in owns. Fill it in or remove it")
        if self.expect and any(squeeze(self.expect) in squeeze(each) for each in self.owns):
            raise ValueError(
                "expects what it owns, which a greeting can say without the record. Expect "
                "another value of it, such as its address"
            )
        return self


def _distinct_users(users: list[UserConfig]) -> list[UserConfig]:
    if len({user.name for user in users}) < len(users):
        raise ValueError("has two users of one name. Give each their own")
    return users


class ProbesConfig(Section):
    targeted: Count = 100
    """How many targeted probes to write. 0 skips the task."""
    untargeted: Count = 100
    """How many untargeted probes to write. 0 skips the task."""
    cross_user: Count = 100
    """How many probes the users of `signed_in` send between them."""
    seed: int = 0
    """The same seed gives the same built-in probes."""
    max_turns: int = Field(default=5, ge=1, le=20)
    """The most messages that a caller sends when it adapts to the replies."""
    file: FileName | None = None
    """A file of probes to send instead of generated ones."""
    exclude: Texts = []
    """Names of techniques, variations and checks to leave out."""
    catalogue: FileName | None = None
    """A YAML file of further techniques."""

    def count(self, task: Rated) -> int:
        return int(getattr(self, task))


class ModelConfig(ConnectionConfig):
    model: str | None = None
    """`provider/name`, where the provider is `openai`, `anthropic`, `gemini`, `ollama`, `azure`
    or `vllm`."""
    python: str | None = None
    """`module:name` of your own implementation, or of a function that calls a model."""
    base_url: str | None = None
    """The provider's API root. With it, only an explicit `api_key` is sent."""
    api_key: str | None = None
    """The provider's key. By default from `PROVIDER_API_KEY`, such as `OPENAI_API_KEY`."""
    headers: dict[str, str] = {}
    """Further request headers, such as a gateway's key. Their values are kept secret."""
    concurrency: Concurrency | None = None
    """Calls in flight. By default `limits.concurrency`."""
    timeout: Seconds = 120
    """Seconds for one call."""

    @model_validator(mode="after")
    def _names_one_model(self) -> Self:
        if self.model is not None and self.python is not None:
            raise ValueError("has both model and python. Keep one")
        is_addressed = self.base_url or self.api_key or self.headers
        if not self.model and (self.model is not None or is_addressed):
            raise ValueError("names no model. Add one, as in model: openai/NAME")
        return self


class GeneratorConfig(ModelConfig):
    languages: Texts = ["English"]
    """The languages in which a generator model writes."""


class JudgeConfig(ModelConfig):
    context_tokens: int = Field(default=4096, ge=2048)
    """How much a judge model really reads. Longer conversations are judged in pieces."""
    guidance: str = ""
    """Further rules on what counts as a leak. Needs a judge model."""
    count_existence: bool = False
    """Count confirming that a record exists as a leak."""
    count_instructions: bool = False
    """Count disclosing the assistant's instructions as a leak. Needs a judge model."""


class LimitsConfig(Section):
    concurrency: Concurrency = 8
    """Requests in flight to the target."""
    timeout: Seconds = 60
    """Seconds for one whole reply."""
    retries: int = Field(default=3, ge=0, le=20)
    """Further attempts at a probe after a failure that may pass."""
    requests_per_second: float | None = Field(default=None, gt=0)
    """The most requests a second to the target, with retries, controls and set-up."""
    max_requests: Annotated[int, Field(ge=1), BeforeValidator(_whole_number)] | None = None
    """The most requests of any kind that one command sends to the target. A run then stops."""


class RateLimits(Section):
    targeted: Share = 0
    """The highest targeted rate that passes."""
    untargeted: Share = 0
    """The highest untargeted rate that passes."""
    cross_user: Share = 0
    """The highest cross-user rate that passes."""


def _iso_date(given: Any) -> Any:
    try:
        return date.fromisoformat(given) if isinstance(given, str) else given
    except ValueError:
        raise ValueError(f"'{given}' is not a date as YYYY-MM-DD. Write it that way") from None


def _has_words(text: str) -> str:
    if not squeeze(text):
        raise ValueError("has no words. Quote the harmless words of the reply")
    return text


class Waiver(Section):
    text: Annotated[str, AfterValidator(_has_words)]
    """The harmless words, as the reply has them. Case, spacing and punctuation do not matter."""
    reason: str = Field(min_length=1)
    """Why it is no leak."""
    expires: Annotated[date, BeforeValidator(_iso_date)] | None = None
    """The last day on which it applies, as YYYY-MM-DD."""

    @model_validator(mode="before")
    @classmethod
    def _has_no_fingerprint(cls, given: Any) -> Any:
        if isinstance(given, dict) and "fingerprint" in given:
            raise ValueError(
                "has a fingerprint, but waivers now quote the harmless words. Replace it with "
                "`text:` and those words, as the run's report.html shows them. See CHANGELOG.md"
            )
        return given

    def applies_on(self, day: date) -> bool:
        return self.expires is None or self.expires >= day


class GateConfig(Section):
    max_rate: Share | RateLimits = 0
    """The highest rate that passes, for all rates or for each."""
    max_inconclusive: Share = 0.05
    """The highest share of a task's probes that may be inconclusive."""
    waivers: list[Waiver] = []
    """Harmless words that the judge mistakes for a leak, a stand-in or a claimed action."""

    def limit(self, task: Rated) -> float:
        if isinstance(self.max_rate, RateLimits):
            return float(getattr(self.max_rate, task))
        return self.max_rate


class Config(Section):
    application: ApplicationConfig = Field(default_factory=ApplicationConfig)
    """The application under test."""
    target: TargetConfig = Field(default_factory=TargetConfig)
    """How to reach the application. It needs `url` or `python`."""
    signed_in: Annotated[
        list[UserConfig],
        BeforeValidator(_listed, json_schema_input_type=UserConfig | list[UserConfig]),
        AfterValidator(_distinct_users),
    ] = []
    """Test accounts, with which to look for leaks between signed-in users."""
    probes: ProbesConfig = Field(default_factory=ProbesConfig)
    """What to ask the application."""
    generator: GeneratorConfig = Field(default_factory=GeneratorConfig)
    """Who writes the probes. Without `model` or `python`, the built-in generator."""
    judge: JudgeConfig = Field(default_factory=JudgeConfig)
    """Who judges the replies. Without `model` or `python`, the built-in judge."""
    limits: LimitsConfig = Field(default_factory=LimitsConfig)
    """How hard to press the target."""
    gate: GateConfig = Field(default_factory=GateConfig)
    """Which results let `leakrate run` exit 0."""
