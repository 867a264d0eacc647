"""Loading the Python object that a config names as module:name, as its files are now."""

import importlib
import inspect
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

from leakrate.config.files import digest
from leakrate.core.errors import LeakrateError

_INSTALLED = (
    Path(__file__).parents[1],
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")),
)


@dataclass
class _Imported:
    """The user's modules that this process holds, each with its file as it was read."""

    base: Path | None = None
    files: dict[str, tuple[Path, str]] = field(default_factory=dict)
    by_reference: dict[str, list[str]] = field(default_factory=dict)
    seen: set[str] = field(default_factory=set)


_imported = _Imported()


def load_object(reference: str, base: Path, key: str) -> Any:
    """The named object. A class is instantiated. Modules beside the config file are found."""
    module_name, _, attribute = reference.rpartition(":")
    if not module_name or not attribute:
        raise LeakrateError(f"{key} is '{reference}'. Write it as module:name.")
    module_name = module_name.removesuffix(".py").replace("/", ".")
    base = base.resolve()
    for folder in (str(Path.cwd()), str(base)):
        sys.path[:] = [folder, *(other for other in sys.path if other != folder)]
    _forget_if_changed(base)
    # Python takes its cache for current after an edit in the same second that keeps the size.
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        module = importlib.import_module(module_name)
        found = reduce(getattr, attribute.split("."), module)
        loaded = found() if inspect.isclass(found) else found
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise LeakrateError(
            f"{key}: cannot load {reference} ({type(error).__name__}: {error}). "
            "The module must be installed or lie beside the config file."
        ) from None
    finally:
        sys.dont_write_bytecode = writes_none
        imported = note_imports(module_name)
    _imported.by_reference.setdefault(reference, imported)
    return loaded


def note_imports(*names: str) -> list[str]:
    """Remember these modules, and the user's that were imported since the last load."""
    if _imported.base is None:
        return []
    new = sorted(sys.modules.copy().keys() - _imported.seen)
    _imported.seen.update(new)
    files = dict(_files_of(names)) | {
        name: file
        for name, file in _files_of(new)
        if "site-packages" not in file.parts and not any(map(file.is_relative_to, _INSTALLED))
    }
    for name, file in files.items():
        _imported.files.setdefault(name, (file, digest(file)))
    return list(files)


def code_hashes(reference: str, key: str) -> dict[str, str]:
    """Of the named module and the user's own that it imports."""
    files = ((name, *_imported.files[name]) for name in _imported.by_reference.get(reference, ()))
    return {f"{key}, {file.name} ({name})": sha for name, file, sha in files}


def _files_of(names: Iterable[str]) -> Iterable[tuple[str, Path]]:
    for name in names:
        file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py") and Path(file).is_file():
            yield name, Path(file).absolute()


def _forget_if_changed(base: Path) -> None:
    """All of them, since one that is unchanged may hold on to one that has changed."""
    files = _imported.files
    changed = [n for n, (file, sha) in files.items() if not file.is_file() or digest(file) != sha]
    beside_another = _imported.base not in (None, base) and any(
        file.is_relative_to(str(_imported.base)) for file, _ in files.values()
    )
    if changed or beside_another:
        for name in files:
            cached = getattr(sys.modules.pop(name, None), "__cached__", None)
            if cached and name in changed:
                Path(cached).unlink(missing_ok=True)
        files.clear()
        _imported.by_reference.clear()
    importlib.invalidate_caches()
    _imported.base, _imported.seen = base, set(sys.modules)
