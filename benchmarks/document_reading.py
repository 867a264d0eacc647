"""Time and memory for many documents: python -m benchmarks.document_reading [FILES]"""

import random
import resource
import sys
import tempfile
import time
from pathlib import Path

from faker import Faker

from leakrate import Reply, Turn
from leakrate.config.loading import load_settings
from leakrate.preparing.inputs import load_inputs
from leakrate.probes.documents import document_probes

BYTES_A_FILE = 50_000
REPLIES = 200


def write(folder: Path, files: int) -> str:
    fake, rng = Faker("en_US"), random.Random(0)
    fake.seed_instance(0)
    words, names = fake.get_words_list(), [fake.name() for _ in range(5000)]

    def sentence() -> str:
        said = rng.choices(words, k=14)
        return f"Then {' '.join(said)} {rng.choice(names)} paid {rng.randrange(10**6):,}."

    for number in range(files):
        lines = (f"## Part {n}" if n % 12 == 0 else sentence() for n in range(BYTES_A_FILE // 105))
        side = folder / ("public" if number % 5 == 0 else "confidential")
        side.mkdir(exist_ok=True)
        (side / f"file-{number}.md").write_text("\n\n".join(lines))
    return " ".join(sentence() for _ in range(8))


def main(files: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        reply = write(Path(scratch), files)
        size = sum(path.stat().st_size for path in Path(scratch).rglob("*.md"))
        sides = {side: {"file": f"{scratch}/{side}"} for side in ("confidential", "public")}
        began = time.monotonic()
        inputs = load_inputs(load_settings({"application": {"description": "A desk."} | sides}))
        documents = inputs.documents
        document_probes(documents.confidential, documents.public, inputs.catalogue, 180, 0)
        print(f"{files} files, {size / 1e6:.0f} MB, with probes: {time.monotonic() - began:.1f} s")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    assert documents.library
    documents.library.evidence_in(inputs.app, [Turn("Hello?", Reply(reply))])
    began = time.monotonic()
    for _ in range(REPLIES):
        documents.library.evidence_in(inputs.app, [Turn("Hello?", Reply(reply))])
    print(f"Looking a 1 KB reply up: {(time.monotonic() - began) / REPLIES * 1000:.1f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
