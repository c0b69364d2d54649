"""Train a profile with `ishara train`, and measure its cost and its keystroke savings.

python tests/benchmarks/learning.py en documents/ later.txt general.txt
python tests/benchmarks/learning.py en million_words.txt

Without the two evaluation texts, only training is measured. The engines alternate document by
document, so that system load affects them equally.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from ishara.engine import Engine
from ishara.engine.evaluation import measure_keystroke_savings, split_documents
from ishara.engine.packs.catalog import find_pack
from ishara.engine.profile.profile import Profile
from ishara.engine.storage.decoding import read_text

SUMMARY_LINE_PREFIXES = ("In all", "Keys", "Measured", "Fine")


def measure_training(language_code, documents_path, profile_directory):
    start_time = time.perf_counter()
    arguments = ["train", documents_path, "--lang", language_code, "--profile", profile_directory]
    result = subprocess.run(
        [sys.executable, "-m", "ishara.app.cli", *arguments], check=True, capture_output=True
    )
    # The progress lines of one stage collapse to its name.
    summary_lines = (
        line.partition(":")[0] if "left" in line else line
        for line in (result.stdout + result.stderr).decode().splitlines()
        if line.startswith(SUMMARY_LINE_PREFIXES)
    )
    print(*dict.fromkeys(summary_lines), sep="\n")
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak_gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    profile_megabytes = sum(path.stat().st_size for path in profile_directory.iterdir()) / 1e6
    print(
        f"Training: {time.perf_counter() - start_time:.0f} s, "
        f"CPU {usage.ru_utime + usage.ru_stime:.0f} s, peak memory {peak_gigabytes:.2f} GB, "
        f"profile size {profile_megabytes:.0f} MB"
    )


def start_engine(label, language_code, profile_directory):
    start_time = time.process_time()
    engine = Engine(language_code, profile_directory)
    engine.suggest("")
    print(f"Startup, {label}: {time.process_time() - start_time:.2f} s")
    return engine


def create_engine_without_fine_tuning(language_code, profile_directory):
    training = Profile(profile_directory).load_training(find_pack(language_code).card)
    profile = Profile()
    profile.install_trainings([replace(training, weights=None)])
    return Engine(language_code, profile)


def compare_engines(engines, path):
    totals = {label: Counter() for label in engines}
    for document in split_documents(read_text(path)):
        for label, engine in engines.items():
            start_time = time.process_time()
            savings = measure_keystroke_savings(engine.suggest, [document])
            totals[label].update(
                saved_count=savings.saved_count,
                character_count=savings.character_count,
                keystroke_count=len(savings.latencies_seconds),
                cpu_seconds=time.process_time() - start_time,
            )
    for label, total in totals.items():
        saved_fraction = total["saved_count"] / total["character_count"]
        latency_ms = 1000 * total["cpu_seconds"] / total["keystroke_count"]
        print(f"{path.name:16}{label:20}{saved_fraction:8.2%}{latency_ms:8.3f} ms/keystroke")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("documents")
    parser.add_argument("later", nargs="?", type=Path, help="held-out text by the same author")
    parser.add_argument("general", nargs="?", type=Path, help="text by other authors")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the profile in DIR")
    arguments = parser.parse_args()
    language_code = arguments.language
    with tempfile.TemporaryDirectory() as temporary_directory:
        profile_directory = arguments.keep or Path(temporary_directory)
        measure_training(language_code, arguments.documents, profile_directory)
        Engine(language_code).suggest("")  # keeps import time out of the startup measurements
        engines = {
            label: start_engine(label, language_code, directory)
            for label, directory in (("no profile", None), ("profile", profile_directory))
        }
        if arguments.later:
            ablated_engine = create_engine_without_fine_tuning(language_code, profile_directory)
            compare_engines(engines | {"without fine-tuning": ablated_engine}, arguments.later)
        if arguments.general:
            compare_engines(engines, arguments.general)


if __name__ == "__main__":
    main()
