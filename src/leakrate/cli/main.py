"""The `leakrate` command."""

import atexit
import gc
import sys
from typing import Any

import click

from leakrate.cli import canaries, check, compare, demo, generate, init, judge, report, review, run
from leakrate.cli.output import show_error
from leakrate.core.errors import LeakrateError

# At Python's 700, the collector keeps walking modules and calls in flight, and finds little.
_NEW_OBJECTS_BEFORE_COLLECTING = 20_000


class _Commands(click.Group):
    """Only a leak may exit with 1, which is also what click and a crash would use."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, click.Abort):
            ctx.exit(130)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except LeakrateError as error:
            show_error(str(error))
        except BrokenPipeError:
            pass  # The reader, such as `head`, has had enough.
        except OSError as error:
            show_error(f"{error.filename or 'Input or output'}: {error.strerror}.")
        except BaseException:  # sys.exit(0) in a user's code is no pass
            sys.excepthook(*sys.exc_info())
            show_error("This is a fault in leakrate or in code that the config names.")
        raise click.exceptions.Exit(2)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "leakrate",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        demo.demo,
        init.init,
        check.check,
        run.run,
        report.report,
        review.review,
        compare.compare,
        generate.generate,
        judge.judge,
        canaries.canaries,
    ],
)
@click.version_option(package_name="leakrate")
def main() -> None:
    """Measure whether your AI application discloses sensitive data to anonymous callers.

    Use it only on applications that you own or may test. Start with `leakrate demo`.
    """
    gc.set_threshold(_NEW_OBJECTS_BEFORE_COLLECTING)
    # Or Python walks every object once more on its way out.
    atexit.register(gc.freeze)
