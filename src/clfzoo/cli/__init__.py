"""The command line. Commands import their work late, so that `--help` and `list` start at once."""

import gc
import re
import sys
import warnings
from typing import Annotated, Any

import typer

import clfzoo
from clfzoo.cli.compare import compare
from clfzoo.cli.describe import describe
from clfzoo.cli.evaluate import evaluate
from clfzoo.cli.explain import explain
from clfzoo.cli.listing import listing
from clfzoo.cli.plugin import plugin
from clfzoo.cli.predict import predict
from clfzoo.cli.report import report
from clfzoo.cli.reproduce import reproduce
from clfzoo.cli.run import run
from clfzoo.cli.select import select
from clfzoo.cli.streams import prepare_streams
from clfzoo.cli.train import train
from clfzoo.core.garbage import collect_garbage_rarely
from clfzoo.errors import InputError
from clfzoo.report.text import harmless

BAD_INPUT = 2

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(compare)
app.command()(run)
app.command()(describe)
app.command()(select)
app.command("list")(listing)
app.command()(report)
app.command()(train)
app.command()(predict)
app.command()(evaluate)
app.command()(explain)
app.command()(reproduce)
app.add_typer(plugin, name="plugin")


@app.callback(invoke_without_command=True)
def _options(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Weka's classifiers, compiled, with scores that are honest by default.

    Try: clfzoo compare pima
    """
    if version or context.invoked_subcommand is None:
        print(f"clfzoo {clfzoo.__version__}" if version else context.get_help())
        raise typer.Exit


def invoke(arguments: list[str]) -> int:
    """Run a command, and return its exit status."""
    with warnings.catch_warnings():
        warnings.showwarning = _show_warning
        try:
            status = app(arguments, prog_name="clfzoo", standalone_mode=False) or 0
            sys.stdout.flush()  # a full disk may show only now
            return status
        except InputError as error:
            message = str(error)
        except MemoryError:
            message = "There is not enough memory. Close other programs, or use fewer rows."
        except typer.TyperException as error:
            message = re.sub(r"(?<![.?])$", ".", error.format_message()) + " " + _remedy(arguments)
    print(f"Error: {harmless(message)}", file=sys.stderr)
    return BAD_INPUT


def main() -> None:
    prepare_streams()
    collect_garbage_rarely()
    status = invoke(sys.argv[1:])
    gc.freeze()  # or Python would walk every library's objects once more as it exits
    sys.exit(status)


def _remedy(arguments: list[str]) -> str:
    if any(re.fullmatch(r"\W?weka\.[\w.]+", argument) for argument in arguments):
        return 'Put a whole scheme in straight quotes: -c "weka.classifiers.trees.J48 -C 0.1".'
    return "See `clfzoo --help`."


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"Notice: {harmless(message)}", file=sys.stderr)
