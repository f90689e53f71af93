"""The command line: opens the window, or audits a file without it."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fairdesk import __version__
from fairdesk.cli.console import open_streams
from fairdesk.cli.imports import quick_imports
from fairdesk.engine.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130
SWITCH_INTERVAL = 0.0005
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF)


def main(arguments: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if arguments is None:
        # The process is ours. Threads take quicker turns, and the end need not look for garbage.
        sys.setswitchinterval(SWITCH_INTERVAL)
        atexit.register(gc.freeze)
        open_streams(prints=len(given) > 1 or any(each.startswith("-") for each in given))
    try:
        return _command(given, own_process=arguments is None)
    except InputError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("There is not enough free memory for this table.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _give_up_output()
        return 1
    except OSError as error:
        if error.filename:
            return _refuse(f"Cannot use {error.filename}: {error.strerror}.")
        if error.errno not in _CANNOT_WRITE:
            raise
        # A file that cannot be written is explained where it is saved.
        _give_up_output()
        return _refuse(f"Cannot write to standard output: {error.strerror}.")


def _command(given: list[str], own_process: bool) -> int:
    try:
        if given[:1] != ["audit"]:
            return _window_command(given)
        with quick_imports(lasting=own_process):
            from fairdesk.cli.audit import audit_command

        return audit_command(given[1:], own_process)
    finally:
        # At exit it would be too late to explain a full disk.
        if sys.stdout:
            sys.stdout.flush()


def _refuse(cause: str) -> int:
    with suppress(OSError):
        print(f"fairdesk: {cause}", file=sys.stderr)
    return BAD_INPUT


def _give_up_output() -> None:
    """Or Python would complain again while flushing at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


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
    # The window collects garbage by its own timer, and must not wait for a search of its imports.
    gc.disable()
    from fairdesk.ui.app import run

    return run(file)
