"""Checks of the `ishara` command. Together they load every library in the bundle."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from bundle import Bundle, expect
from documents import BENGALI, ENGLISH, NEW_WORD, write_documents

_SAMPLES = Path(__file__).resolve().parents[2] / "tests" / "engine" / "documents" / "samples"


def check_licenses(bundle: Bundle) -> None:
    for component in ("ishara", "Python", "PySide6_Essentials", "numpy", "torch", "gensim"):
        texts = (bundle.contents / "licences" / component).rglob("*")
        expect(any(map(Path.is_file, texts)), f"the licence of {component}")


def check_command_help(bundle: Bundle) -> None:
    bundle.expect_output("Ishara", "--version")
    names = re.findall(r"(?m)^  (\w+)  ", bundle.run_command("--help").partition("commands:")[2])
    expect("suggest" in names, "a list of commands")
    for name in names:
        bundle.expect_output(f"usage: ishara {name}", name, "--help")


def check_suggestions(bundle: Bundle) -> None:
    bundle.expect_output("المتحدة", "suggest", "الولايات المتح")
    bundle.expect_output("বাংলাদেশ", "suggest", "গণপ্রজাতন্ত্রী বাংলাদে")
    bundle.expect_output("much", "suggest", "-", stdin="Thank you very mu")


def check_legacy_encoding(bundle: Bundle) -> None:
    file = bundle.home / "قديم.txt"
    file.write_text("ذهبت الى المدرسة في الصباح مع أخي الصغير، ثم رجعنا معا.", encoding="cp1256")
    bundle.expect_output("الى → إلى", "check", file, expected_status=1)


def check_worker_processes(bundle: Bundle) -> None:
    """A file of this length is divided among processes, which the frozen executable must start."""
    text = "We planted seven trees by the well.\n" * 1500 + "I did not recieve it."
    bundle.expect_output("1501:11: recieve → receive", "check", "-", stdin=text, expected_status=1)


def check_diacritics_and_transliteration(bundle: Bundle) -> None:
    bundle.expect_output("\N{ARABIC FATHA}", "diacritize", "-", stdin="ذهب الولد إلى المدرسة")
    bundle.expect_output("আমি", "transliterate", "-", stdin="ami banglay gan gai")


def check_document_formats(bundle: Bundle) -> None:
    directory = bundle.home / "নথি"
    directory.mkdir()
    for sample in _SAMPLES.glob("garden.*"):
        shutil.copy(sample, directory)
    (directory / "garden.md").write_text("# The garden\n\nWe planted *seven* trees by the well.")
    (directory / "garden.eml").write_text(
        "From: a@example.org\n\nWe planted ten trees by the gate."
    )
    output = bundle.run_command("train", "--profile", bundle.home / "reader", directory)
    for suffix in ("doc", "docx", "eml", "html", "md", "odt", "pdf", "rtf"):
        expect(re.search(rf"garden\.{suffix}: \d+ words", output), f"{suffix} read:\n{output}")


def check_fine_tuning(bundle: Bundle) -> None:
    profile = ("--profile", bundle.home / "tuned")
    documents = write_documents(bundle.home / "letters", ENGLISH)
    device = re.search("Fine-tuning on [^:\n]*", bundle.run_command("train", *profile, documents))
    expect(device, "fine-tuning")
    print(" ", device and device[0])
    bundle.expect_output(NEW_WORD, "suggest", *profile, f"Yesterday {NEW_WORD[:4]}")


def check_pack_build(bundle: Bundle) -> None:
    texts, pack = write_documents(bundle.home / "বাগান", BENGALI), bundle.home / "حزمة"
    bundle.run_command("build", "--out", pack, "--vectors", "word2vec", "--passes", "1", texts)
    bundle.expect_output("ধারে", "suggest", "--lang", pack, "আজ আমার বোন নদীর ধা")


def check_desktop_integration(bundle: Bundle) -> None:
    environment = bundle.environment | {"PATH": "/usr/bin:/bin"}
    subprocess.run(
        [bundle.directory / "install.sh"], env=environment, check=True, capture_output=True
    )
    entry = bundle.home / ".local/share/applications/ishara.desktop"
    expect(f'Exec="{bundle.editor}" %F' in entry.read_text("utf-8"), "a desktop entry")
    command = (bundle.home / ".local/bin/ishara", "--version")
    expect(subprocess.check_output(command, env={}).startswith(b"Ishara"), "a command")
    bundle.expect_output("It was not installed", "ibus", "remove")  # which loads the input method


CHECKS = [
    check_licenses,
    check_command_help,
    check_suggestions,
    check_legacy_encoding,
    check_worker_processes,
    check_diacritics_and_transliteration,
    check_document_formats,
    check_fine_tuning,
    check_pack_build,
    *([check_desktop_integration] if sys.platform == "linux" else []),
]
