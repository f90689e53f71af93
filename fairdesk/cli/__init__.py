"""The command line: opens the window, or audits a file without it."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from fairdesk import __version__
from fairdesk.cli.imports import quick_imports
from fairdesk.engine.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130
SWITCH_INTERVAL = 0.0005


def main(arguments: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if arguments is None:
        # The process is ours. Threads take quicker turns, and the end need not look for garbage.
        sys.setswitchinterval(SWITCH_INTERVAL)
        atexit.register(gc.freeze)
    try:
        if given[:1] == ["audit"]:
            with quick_imports(lasting=arguments is None):
                from fairdesk.cli.audit import audit_command

            return audit_command(given[1:], own_process=arguments is None)
        return _window_command(given)
    except InputError as error:
        print(f"fairdesk: {error}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("fairdesk: There is not enough free memory for this table.", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, and Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _window_options(given: list[str]) -> tuple[Path | None, bool]:
    """The file to open, and whether to run the self-test."""
    if not given:
        return None, False
    import argparse

    parser = argparse.ArgumentParser(
        prog="fairdesk",
        description="Find discrimination in a table of decisions about people.",
        epilog="To audit without a window, see: fairdesk audit --help",
    )
    parser.add_argument("file", nargs="?", type=Path, help="a data file or a project to open")
    parser.add_argument(
        "--self-test",
        action="store_true",
        help="audit an example, visit every page, export every format, and exit",
    )
    parser.add_argument("--version", action="version", version=f"fairdesk {__version__}")
    args = parser.parse_args(given)
    return args.file, args.self_test


def _window_command(given: list[str]) -> int:
    file, testing = _window_options(given)

    from fairdesk.cli.desktop import check_desktop

    check_desktop(may_be_offscreen=testing)
    if testing:
        from fairdesk.ui.self_test import self_test

        passed, account = self_test()
        print(account)
        return 0 if passed else 1
    with quick_imports():
        from fairdesk.ui.app import run

    return run(file)
