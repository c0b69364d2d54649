"""Build a pack for each language with the default recipe, and measure its keystroke savings.

    python tests/benchmarks/new_languages.py corpora/fi corpora/tr

Each directory is named after its language code, and contains `train/` and `dev.txt`.
"""

import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from ishara.engine import Engine
from ishara.engine.evaluation import measure_keystroke_savings, split_documents
from ishara.engine.storage.decoding import MEGABYTE, read_text
from ishara.training.build import build


def main():
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directories", type=Path, nargs="+")
    arguments = parser.parse_args()
    print("| Language | Keystroke savings | CPU seconds | Wall seconds | MB |")
    print("|---|---|---|---|---|")
    for corpus_directory in arguments.directories:
        code = corpus_directory.name
        with tempfile.TemporaryDirectory() as output_directory:
            pack_directory = Path(output_directory, "pack")
            cpu_start, wall_start = time.process_time(), time.perf_counter()
            build([corpus_directory / "train"], pack_directory, {"language": code})
            cpu_seconds = time.process_time() - cpu_start
            wall_seconds = time.perf_counter() - wall_start
            megabytes = sum(path.stat().st_size for path in pack_directory.iterdir()) / MEGABYTE
            documents = split_documents(read_text(corpus_directory / "dev.txt"))
            savings = measure_keystroke_savings(Engine(pack_directory).suggest, documents)
        print(
            f"| {code} | {savings.percent:.1f}% | {cpu_seconds:.0f} | {wall_seconds:.0f} "
            f"| {megabytes:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
