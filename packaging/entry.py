"""The entry point of the bundle's executables."""

import multiprocessing
import os
import sys


def configure_linux_environment() -> None:
    # fontconfig searches these directories, so it finds the bundled fonts.
    data_directories = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    os.environ["XDG_DATA_DIRS"] = f"{data_directories}:{sys.prefix}/share"
    # The loader has read its path by now. Programs that we start, such as the speech server, must
    # not get the bundle's libraries, and our own training process sets its own path.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


if __name__ == "__main__":
    if sys.stderr is None:  # a windowed program on Windows has no streams, which libraries need
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    multiprocessing.freeze_support()  # the wizard's training process stops here
    if sys.argv[-1] == "--parser-worker":
        from ishara.engine.documents.isolation import serve_requests

        serve_requests()
        sys.exit()
    if sys.platform == "linux":
        configure_linux_environment()

    from ishara.app.cli import main

    sys.exit(main())
