"""Loading the Python object that a config names as module:name."""

import importlib
import inspect
import sys
from functools import reduce
from pathlib import Path
from typing import Any

from leakrate.core.errors import LeakrateError


def load_object(reference: str, base: Path, key: str) -> Any:
    """The named object. A class is instantiated. Modules beside the config file are found."""
    module_name, _, attribute = reference.rpartition(":")
    if not module_name or not attribute:
        raise LeakrateError(f"{key} is '{reference}'. Write it as module:name.")
    for folder in (str(Path.cwd()), str(base.resolve())):
        if folder not in sys.path:
            sys.path.insert(0, folder)
    try:
        module = importlib.import_module(module_name.removesuffix(".py").replace("/", "."))
        found = reduce(getattr, attribute.split("."), module)
        return found() if inspect.isclass(found) else found
    except (Exception, SystemExit) as error:
        raise LeakrateError(
            f"{key}: cannot load {reference} ({type(error).__name__}: {error}). "
            "The module must be installed or lie beside the config file."
        ) from None
