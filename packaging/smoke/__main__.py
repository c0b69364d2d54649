"""Unpack a bundle into a directory with a non-ASCII name, and use it as a new user would.

It gets an empty environment and an empty PATH. On Linux it also gets no network, and a real X
server, for real key events. That needs unshare, Xvfb, xdotool and setxkbmap.
"""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import commands
import window
from bundle import Bundle, expect

_MAX_CPU_BUNDLE_BYTES = 350e6


def main() -> None:
    parser = ArgumentParser("python packaging/smoke", description=__doc__)
    parser.add_argument("bundle", type=Path, help="the archive, installer or disk image")
    file = parser.parse_args().bundle.resolve()
    if sys.platform == "linux" and "ISHARA_SMOKE_OFFLINE" not in os.environ:
        os.environ["ISHARA_SMOKE_OFFLINE"] = "1"
        os.execvp("unshare", ["unshare", "--net", "--map-root-user", *sys.orig_argv])

    size = file.stat().st_size
    print(f"{file.name}: {size / 1e6:.0f} MB", flush=True)
    expect(size <= _MAX_CPU_BUNDLE_BYTES or "-cuda" in file.name, "at most 350 MB")
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        bundle = Bundle(file, Path(directory, "إشارة ইশারা"))
        with bundle.unpack():
            for check in (*commands.CHECKS, *window.CHECKS):
                print(check.__name__.replace("_", " "), flush=True)
                check(bundle)
    print("All checks passed.")


main()
