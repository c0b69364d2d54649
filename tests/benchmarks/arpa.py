"""Compare a pack's n-gram perplexity in Ishara with that of its ARPA export in KenLM.

python tests/benchmarks/arpa.py ar dev.txt path/to/kenlm/bin/query
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from ishara.engine.lexicon.tokenizer import PARAGRAPH_TOKEN, START_TOKEN, tokenize
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, Vocabulary
from ishara.engine.models.arpa import generate_arpa_lines
from ishara.engine.models.ngram import KneserNey
from ishara.engine.packs.catalog import find_pack
from ishara.engine.storage.decoding import read_text


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language")
    parser.add_argument("text", type=Path)
    parser.add_argument("query", help="the path of KenLM's query executable")
    arguments = parser.parse_args()
    pack = find_pack(arguments.language)
    arrays, vocabulary = pack.read_arrays("ngram"), Vocabulary(pack.read_arrays("vocabulary"))
    ngram, language = KneserNey(arrays), pack.card.language
    lines = filter(None, read_text(arguments.text).split("\n"))
    paragraphs = [[token.key for token in tokenize(line, language)] for line in lines]

    probabilities = []
    for keys in paragraphs:
        ids = [vocabulary.ids.get(key, UNKNOWN_ID) for key in (START_TOKEN, *keys, PARAGRAPH_TOKEN)]
        probabilities += ngram.score_sequence(np.array(ids))[1:].tolist()
    perplexity = np.exp(-np.log(probabilities).mean())
    print(f"Ishara: {perplexity:.4f} over {len(probabilities):,} tokens. KenLM:", flush=True)
    with tempfile.TemporaryDirectory() as output_directory:
        arpa_path = Path(output_directory, "ngram.arpa")
        arpa_lines = generate_arpa_lines(arrays, vocabulary.words)
        arpa_path.write_bytes("\n".join([*arpa_lines, ""]).encode())
        text = "".join(" ".join(keys) + "\n" for keys in paragraphs)
        command = [arguments.query, "-v", "summary", arpa_path]
        subprocess.run(command, input=text.encode(), check=True)


if __name__ == "__main__":
    main()
