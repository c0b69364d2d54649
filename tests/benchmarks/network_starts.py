"""Compare random with pretrained embeddings, and the sampled with the adaptive softmax.

    python tests/benchmarks/network_starts.py bn bn/dev.txt bn/train/*.xz

Every network has the same corpus, size, seed and step count. Perplexity is that of the network
alone on the held-out text, with an exact softmax. The normalization error is the root mean square
of the log partition function, which inference assumes to be 0. Keystroke savings are those of the
whole pack on the development text.
"""

import math
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

import torch

from ishara.engine import Engine
from ishara.engine.evaluation import measure_keystroke_savings, split_documents
from ishara.engine.storage.decoding import read_text
from ishara.training.config.overrides import apply_overrides
from ishara.training.config.recipe import SourceConfig, get_default_recipe
from ishara.training.data.corpus import CorpusReader
from ishara.training.data.locales import create_pack_card
from ishara.training.data.text_files import read_lines
from ishara.training.network.initialization import create_network, pretrain_embeddings
from ishara.training.network.loss import SELF_NORMALIZATION_WEIGHT
from ishara.training.network.sampled_softmax import SampledSoftmaxLoss
from ishara.training.network.task import create_trainer
from ishara.training.optimization.trainer import select_device
from ishara.training.pipeline.assembly import assemble_pack
from ishara.training.pipeline.preparation import prepare_corpus
from ishara.training.progress import ignore_progress

OVERRIDES_BY_VARIANT = {
    "random": {},
    "word2vec-cbow": {"vectors": {"method": "word2vec"}},
    "word2vec-skip-gram": {"vectors": {"method": "word2vec", "skip_gram": True}},
    "fasttext-cbow": {"vectors": {"method": "fasttext"}},
    "fasttext-skip-gram": {"vectors": {"method": "fasttext", "skip_gram": True}},
    "word2vec-frozen": {"vectors": {"method": "word2vec", "skip_gram": True, "frozen": True}},
    "adaptive": {"schedule": {"softmax": "adaptive"}},
}


def read_corpus_sample(paths, language, word_count):
    """Read `word_count` words in total, an equal number from the start of each file."""
    reader = CorpusReader(language)
    for path in paths:
        remaining_count = word_count // len(paths)
        for line, _ in read_lines(path):
            reader.add_paragraph(line)
            remaining_count -= len(line.split())
            if remaining_count <= 0:
                break
        reader.add_paragraph("")
    return reader.build_corpus()


@torch.no_grad()
def evaluate_network(network, prepared, window_length):
    """Return the perplexity and the normalization error on the held-out corpus."""
    dataset = prepared.dataset
    # Sampling every word makes the softmax exact.
    exact_loss = SampledSoftmaxLoss(network.cpu(), dataset, len(dataset.embedding_rows))
    token_ids = torch.tensor(prepared.holdout_corpus.token_ids).long()
    windows = token_ids.unfold(0, window_length + 1, window_length)
    totals = sum(torch.stack(exact_loss(batch)) * len(batch) for batch in windows.split(8))
    loss, cross_entropy = (totals / len(windows)).tolist()
    return math.exp(cross_entropy), math.sqrt((loss - cross_entropy) / SELF_NORMALIZATION_WEIGHT)


def main():
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language")
    parser.add_argument("development", type=Path)
    parser.add_argument("text", type=Path, nargs="+")
    parser.add_argument("--words", type=int, default=240_000, help="training set size")
    parser.add_argument(
        "--every", type=int, default=3, metavar="N", help="evaluate on every Nth document"
    )
    parser.add_argument(
        "--only", nargs="+", choices=OVERRIDES_BY_VARIANT, default=OVERRIDES_BY_VARIANT
    )
    arguments = parser.parse_args()
    card = create_pack_card(arguments.language, "")
    corpus = read_corpus_sample(arguments.text, card.language, arguments.words)
    base_recipe = get_default_recipe(len(corpus.token_ids))
    prepared = prepare_corpus(corpus, card.language, base_recipe, [SourceConfig()], ignore_progress)
    documents = split_documents(read_text(arguments.development))[:: arguments.every]
    print(f"{len(corpus.token_ids):,} tokens, {base_recipe.network}, {base_recipe.schedule}")
    print("| Variant | Perplexity | Normalization error | Keystroke savings | CPU seconds |")
    print("|---|---|---|---|---|")
    for name in arguments.only:
        recipe = apply_overrides(base_recipe, OVERRIDES_BY_VARIANT[name])
        start_time = time.process_time()
        network = create_network(prepared, recipe, None)
        pretrain_embeddings(network, prepared, recipe, ignore_progress)
        trainer = create_trainer(network, prepared.dataset, recipe.schedule, select_device())
        for _ in trainer.run_steps():
            pass
        cpu_seconds = time.process_time() - start_time
        perplexity, normalization_error = evaluate_network(
            network, prepared, recipe.schedule.window
        )
        with tempfile.TemporaryDirectory() as temporary_directory:
            pack_directory = Path(temporary_directory)
            assemble_pack(pack_directory, card, recipe, arguments.text[:1], prepared, network)
            savings = measure_keystroke_savings(Engine(pack_directory).suggest, documents)
        print(
            f"| {name} | {perplexity:.0f} | {normalization_error:.2f} | {savings.percent:.2f}% "
            f"| {cpu_seconds:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
