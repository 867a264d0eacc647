"""Turning pydantic's complaints into one message with the cause and the fix."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from leakrate.core.errors import LeakrateError, suggestion
from leakrate.core.text import one_line

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], given: Any, name: str) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        # In a union, the member that got furthest is the one that the user meant.
        problem = max(
            error.errors(),
            key=lambda found: (found["type"] == "extra_forbidden", len(found["loc"])),
        )
    steps = list(_steps_in(given, problem["loc"]))
    if "headers" in steps[:-1] and problem["input"] is None:
        # In {Authorization: Bearer, TOKEN}, the key without a value is the credential.
        raise LeakrateError(f"{name}: a header has no value. Write each as Name: 'value'.")
    where = shown_key("".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in steps)[1:])
    match problem["type"]:
        case "extra_forbidden":
            message = f"unknown key '{where}'. {_advice(model, steps)}"
        case "missing" if steps[-1:] != [problem["loc"][-1]]:
            message = f"{where or 'it'} needs '{problem['loc'][-1]}'. Add it."
        case "value_error":
            message = f"{where} {problem['msg'].removeprefix('Value error, ')}."
        case "model_type" | "dict_type":
            message = f"{where or 'it'} should hold keys and values. Check the indentation."
        case "missing" | "string_too_short" | "too_short":
            message = f"{where} is empty. Fill it in, or set the variable that it uses."
        case "string_type":
            message = f"{where} should be one text. Fill it in, and put quotes around it."
        case kind:
            should = problem["msg"].removeprefix("Input ").split(", unable")[0]
            # Only numbers are quoted back, since other values may be credentials.
            numeric = kind.startswith(("int_", "float_", "greater", "less", "bool_"))
            typed = f", not '{one_line(str(problem['input']), 40)}'" if numeric else ""
            fix = "Write 5% as 0.05" if "%" in typed else "Correct it"
            message = f"{where}: {should}{typed}. {fix}."
    raise LeakrateError(f"{name}: {message}")


def shown_key(path: str) -> str:
    """A slip in the punctuation can make a value, such as a token, part of its key."""
    return re.sub(r"(?s)[:=].*| .*\d.*|(?<=earer) .*", "…", path)


def _steps_in(given: Any, location: Sequence[int | str]) -> Iterator[int | str]:
    """The steps of a location that the user wrote, without pydantic's names for union members."""
    for step in location:
        in_list = isinstance(given, list) and isinstance(step, int)
        if in_list or (isinstance(given, dict) and step in given):
            given = given[step]
            yield step


def _advice(model: type[BaseModel], steps: Sequence[int | str]) -> str:
    root, typed = model, str(steps[-1])
    for step in steps[:-1]:
        if isinstance(step, str) and step in model.model_fields:
            model = next(_models_in(model.model_fields[step].annotation), model)
    homes = [
        f"'{section}.{typed}'"
        for section, field in reversed(root.model_fields.items())
        if any(typed in inner.model_fields for inner in _models_in(field.annotation))
    ]
    if homes:
        return f"Did you mean {' or '.join(homes)}?"
    if model is not root and typed in root.model_fields:
        return "It is a section of its own, so remove its indentation."
    return suggestion(typed, model.model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
