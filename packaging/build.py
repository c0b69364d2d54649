"""Build the bundle for this system: an archive, a Windows installer or a macOS disk image.

Ishara is installed into a separate virtual environment, so that no other package is bundled.
"""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import venv
from argparse import ArgumentParser
from pathlib import Path

PACKAGING_DIRECTORY = Path(__file__).resolve().parent
ROOT = PACKAGING_DIRECTORY.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
VERSION = PROJECT["project"]["version"]
TORCH_INDEXES = {
    "cpu": "https://download.pytorch.org/whl/cpu",
    "cuda": "https://download.pytorch.org/whl/cu132",
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_option = parser.add_argument
    add_option("--torch", choices=TORCH_INDEXES, default="cpu", help="default: cpu")
    add_option("--torch-index", metavar="URL", help="a mirror, or another version of CUDA")
    add_option("--work", type=Path, default=ROOT / "build" / "bundle", metavar="DIR")
    add_option("--out", type=Path, default=ROOT / "dist", metavar="DIR")
    arguments = parser.parse_args()
    if sys.platform == "darwin" and arguments.torch == "cuda":
        parser.error("macOS has no CUDA. The ordinary bundle uses Apple's GPU.")

    work_directory = arguments.work.resolve() / arguments.torch
    python = install_project(
        work_directory, arguments.torch_index or TORCH_INDEXES[arguments.torch]
    )
    validate_torch(python, arguments.torch)
    frozen_directory = freeze_application(python, work_directory)
    arguments.out.mkdir(parents=True, exist_ok=True)
    system, create_package = PACKAGERS[sys.platform]
    name = f"ishara-{VERSION}-{system}-{platform.machine().lower()}-{arguments.torch}"
    bundle = create_package(frozen_directory, arguments.out.resolve() / name)
    print(f"{bundle}: {bundle.stat().st_size / 1e6:.0f} MB")


def install_project(work_directory: Path, torch_index: str) -> Path:
    """Install Ishara in a reusable virtual environment, and return its interpreter."""
    environment = work_directory / f"venv-{sysconfig.get_python_version()}"
    python = environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(environment, with_pip=True)
    source = (
        work_directory / "source"
    )  # setuptools builds in place, and would keep files since deleted
    shutil.rmtree(source, ignore_errors=True)
    for directory in PROJECT["tool"]["setuptools"]["package-dir"].values():
        shutil.copytree(ROOT / directory, source / directory)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    pip = (python, "-m", "pip", "install", "--no-compile", "--extra-index-url", torch_index)
    requirements = (f"{source}[training,nlp]", source / "training" / "gensim_build")
    tools = PROJECT["dependency-groups"]["bundle"]
    run_command(*pip, "--constraint", ROOT / "requirements.lock", *requirements, *tools)
    return python


def validate_torch(python: Path, expected_build: str) -> None:
    """Exit on the wrong build: pip falls back to PyPI's torch if the index is unreachable."""
    command = [str(python), "-c", "import torch; print('cuda' if torch.version.cuda else 'cpu')"]
    if (actual_build := subprocess.check_output(command, text=True).strip()) != expected_build:
        environment = python.parents[1]
        sys.exit(
            f"pip installed torch for {actual_build}. Delete {environment} and check --torch-index."
        )


def freeze_application(python: Path, work_directory: Path) -> Path:
    path_options = (
        "--workpath",
        work_directory / "pyinstaller",
        "--distpath",
        work_directory / "frozen",
    )
    interpreter = (python, "-P", "-W", "ignore::SyntaxWarning")  # PyArabic's, when it is compiled
    run_command(
        *interpreter,
        "-m",
        "PyInstaller",
        "--noconfirm",
        *path_options,
        PACKAGING_DIRECTORY / "ishara.spec",
    )
    return work_directory / "frozen"


def create_archive(frozen_directory: Path, stem: Path) -> Path:
    def strip_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    bundle = Path(f"{stem}.tar.xz")
    with tarfile.open(bundle, "w:xz", preset=2) as tar:
        tar.add(frozen_directory / "ishara", "ishara", filter=strip_owner)
        for file in (
            PACKAGING_DIRECTORY / "install.sh",
            PACKAGING_DIRECTORY / "ishara.desktop",
            ROOT / "LICENSE",
        ):
            tar.add(file, f"ishara/{file.name}", filter=strip_owner)
    return bundle


def create_installer(frozen_directory: Path, stem: Path) -> Path:
    # PATH comes second, because Chocolatey puts Inno Setup 6 there.
    default_directory = Path(os.environ["PROGRAMFILES"], "Inno Setup 7")
    compiler = shutil.which("iscc", path=f"{default_directory}{os.pathsep}{os.environ['PATH']}")
    if not compiler:
        sys.exit(f"ISCC.exe is neither in {default_directory} nor on PATH. Install Inno Setup 7.")
    defines = (f"/DVersion={VERSION}", f"/DFrozen={frozen_directory / 'ishara'}")
    output = (f"/O{stem.parent}", f"/F{stem.name}")
    run_command(compiler, "/Q", *defines, *output, PACKAGING_DIRECTORY / "ishara.iss")
    return Path(f"{stem}.exe")


def create_disk_image(frozen_directory: Path, stem: Path) -> Path:
    volume, image = frozen_directory / "volume", Path(f"{stem}.dmg")
    shutil.rmtree(volume, ignore_errors=True)
    run_command(
        "ditto", frozen_directory / "Ishara.app", volume / "Ishara.app"
    )  # keeps links and signatures
    (volume / "Applications").symlink_to("/Applications")
    shutil.copy(ROOT / "LICENSE", volume / "LICENSE.txt")
    options = ("-volname", "Ishara", "-fs", "HFS+", "-format", "ULMO", "-ov")
    run_command("hdiutil", "create", "-srcfolder", volume, *options, image)
    return image


def run_command(*command: str | Path) -> None:
    if status := subprocess.run(command).returncode:
        sys.exit(status)


PACKAGERS = {
    "linux": ("linux", create_archive),
    "win32": ("windows", create_installer),
    "darwin": ("macos", create_disk_image),
}

if __name__ == "__main__":
    main()
