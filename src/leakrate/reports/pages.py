"""The templates of the HTML pages, which load nothing and show any text as text."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

import jinja2
from markupsafe import Markup

from leakrate.core.probe import title_of
from leakrate.core.text import plural, printable
from leakrate.reports import wording
from leakrate.runs.summary import percent


@cache
def page(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_source),
        autoescape=True,
        finalize=_inert,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style, script = _source("report.css"), _source("report.js")
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    environment.filters |= {
        "percent": percent,
        "rate_title": title_of,
        "plural": plural,
        "number": "{:,}".format,
    }
    environment.globals |= {
        "wording": wording,
        "style": Markup(style),
        "script": Markup(script),
        "policy": Markup(policy),
    }
    return environment.get_template(name)


def _source(name: str) -> str:
    return (files("leakrate.reports") / "templates" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"


def _inert(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
