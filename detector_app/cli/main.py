"""Parses the command line, and runs the command or opens the window."""

import errno
import io
import locale
import os
import pkgutil
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version

from detector_app.cli import commands
from detector_app.cli.terminal import tell
from detector_app.errors import AppError
from detector_app.files import clear_up_after_a_crash
from detector_app.logs import start_log
from detector_app.paths import bundled_models_dir
from detector_app.settings import load_settings
from detector_app.wording.catalogue import Wording

_NO_ROOM = (errno.ENOSPC, errno.EFBIG)
_CLOSED_PIPE = errno.EINVAL if os.name == "nt" else errno.EPIPE


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        "essaylens", description="Checks essays for LLM writing. With no command, opens the window."
    )
    parser.add_argument("--version", action="version", version=version("essaylens"))
    choices = parser.add_subparsers(dest="command")
    for found in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{found.name}")
        own = choices.add_parser(found.name.replace("_", "-"), help=module.__doc__, description=module.__doc__)
        module.arguments(own)
        own.set_defaults(run=module.run, parser=own)
    return parser


def main(arguments: list[str] | None = None) -> int:
    try:
        return _run(_parser().parse_args(arguments))
    except KeyboardInterrupt:
        return 130
    finally:
        _let_go_of_output()


def _run(options: Namespace) -> int:
    if options.command is None:
        from detector_app.gui.app import main as open_window

        return open_window()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    start_log()
    clear_up_after_a_crash()
    settings, problem = load_settings()
    say = Wording(locale.getlocale()[0] or "" if settings.language == "system" else settings.language)
    try:
        if problem:
            tell(say.error(problem))
        status = int(options.run(options, settings, say))
        sys.stdout.flush()
        return status
    except AppError as error:
        tell(say.error(error))
        return 1
    except ModuleNotFoundError as error:
        if not bundled_models_dir().exists():
            raise
        tell(say.error(AppError("needs_source_install", str(error.name).partition(".")[0])))
        return 1
    except KeyboardInterrupt:
        tell(say("stage.cancelled"))
        raise
    except OSError as error:
        if error.errno in _NO_ROOM:
            with suppress(OSError):  # It may be on the same disk.
                tell(say.error(AppError("output_full")))
        elif error.errno != _CLOSED_PIPE or error.filename:
            raise
        return 1


def _let_go_of_output() -> None:
    """Or Python would try again at exit to write what cannot be written, and complain."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


if __name__ == "__main__":  # How the installers start it.
    sys.exit(main())
