"""Writing probes to a file."""

import hashlib
from contextlib import AsyncExitStack
from pathlib import Path

from leakrate.config.files import read_bytes, write_text
from leakrate.config.loading import Settings
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Probe
from leakrate.inputs.lists import MAX_BYTES
from leakrate.inputs.probes import probe_entry
from leakrate.preparing.generator import open_generator
from leakrate.preparing.inputs import load_inputs
from leakrate.preparing.parts import OnPause
from leakrate.preparing.planning import check_probes, rated_probes
from leakrate.runs.lines import to_line
from leakrate.runs.run import refuse_a_runs_own_file
from leakrate.targets.opening import expects_multi_turn

_SEAL = b', "checksum": '


async def write_probes(settings: Settings, out: Path, on_pause: OnPause) -> list[Probe]:
    inputs = load_inputs(settings)
    _check_destination(settings, out)
    out, multi_turn = out.absolute(), expects_multi_turn(settings)
    async with AsyncExitStack() as stack:
        generator = await open_generator(stack, settings, on_pause)
        probes = await rated_probes(inputs, generator, multi_turn=multi_turn)
    probes += check_probes(inputs, multi_turn=multi_turn)
    *lines, last = (to_line(probe_entry(probe)) for probe in probes)
    written = b"".join(lines) + last.removesuffix(b"}\n")
    write_text(out, _sealed(written).decode())
    return probes


def _check_destination(settings: Settings, out: Path) -> None:
    if out.suffix.lower() in (".csv", ".tsv", ".xlsx", ".yaml", ".yml"):
        raise LeakrateError("Probes are written as JSON Lines. End the name in --out in .jsonl.")
    refuse_a_runs_own_file(out)
    if not (out.is_file() and out.stat().st_size):
        return
    in_use = settings.config.probes.file
    if in_use and out.samefile(settings.path(in_use)):
        raise LeakrateError(f"{out} is the config's probes.file. Choose another --out.")
    present = read_bytes(out, MAX_BYTES)
    if present != _sealed(present.rpartition(_SEAL)[0]):
        raise LeakrateError(
            f"{out} exists, and is not as `generate` left it. Choose another --out, or delete it."
        )


def _sealed(written: bytes) -> bytes:
    """The last probe carries a checksum of the file, which shows whether it has been edited."""
    return b'%s%s"%s"}\n' % (written, _SEAL, hashlib.sha256(written).hexdigest().encode())
