"""Showing what the browser found on a page."""

import base64
from collections.abc import Iterator
from pathlib import Path

from leakrate.core.errors import LeakrateError
from leakrate.core.text import one_line
from leakrate.init.trial import Trial
from leakrate.runs.lines import write_private
from leakrate.workflows.check import Line


def about_the_page(trial: Trial, out: Path) -> Iterator[Line]:
    if habits := trial.learned.get("habits"):
        route = habits.route
        found = [
            ("cookies", route.banner and f"pressed “{route.banner}”"),
            *(("open", selector) for selector in route.launchers),
            ("input", route.input),
            ("send", habits.send),
            ("answers", habits.answer),
        ]
        yield from (Line(f"  {part}", one_line(text)) for part, text in found if text)
    if picture := base64.b64decode(trial.reply.screenshot):
        path = out.with_name(f"{out.stem}.page.jpg")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_private(path, picture)
        except OSError as error:
            raise LeakrateError(f"Cannot write {path}: {error.strerror}. Change --out.") from None
        yield Line("Screenshot", str(path))
