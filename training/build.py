"""Build a language pack from plain text. The entry point is `build`.

    text ─► corpus ─► vocabulary and token dataset ─► trained network ─► assembly ─► pack

The build runs in a hidden staging directory beside the output directory. The prepared corpus and
the trainer's state are checkpointed there, so a terminated build resumes. The pack is moved to the
output directory only when it is complete.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from ishara.engine.errors import IsharaError
from ishara.engine.installation.staging import PackStagingArea
from ishara.engine.lexicon.tokenizer import FOREIGN_TOKEN, SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.packs.pack import LanguagePack, PackCard
from ishara.training.base_pack import BasePack
from ishara.training.config.overrides import RecipeOverrides, apply_overrides
from ishara.training.config.recipe import Recipe, get_default_recipe
from ishara.training.data.corpus import Corpus, read_corpus
from ishara.training.data.locales import (
    create_pack_card,
    detect_language,
    detect_script,
    get_script_name,
)
from ishara.training.data.prepared_corpus import PreparedCorpus
from ishara.training.data.text_files import find_text_files, read_sample, spool_streams
from ishara.training.network.export import validate_model_size
from ishara.training.network.initialization import create_network, pretrain_embeddings
from ishara.training.network.model import FactoredLSTM
from ishara.training.network.pretrained_vectors import import_gensim_models
from ishara.training.network.task import CHECKPOINT_NAME, train_network
from ishara.training.optimization.checkpoints import CheckpointStore
from ishara.training.optimization.distributed import SINGLE_PROCESS, ProcessGroup
from ishara.training.pipeline.assembly import add_training_metadata, assemble_pack
from ishara.training.pipeline.optional_models import NO_OPTIONAL_INPUTS, OptionalModelInputs
from ishara.training.pipeline.preparation import prepare_corpus
from ishara.training.progress import ProgressCallback, ignore_progress
from ishara.training.spelling.hunspell import HunspellDictionary

MIN_WORD_COUNT = 1000
_PREPARED_CORPUS_NAME = "prepared"


def build(
    texts: Sequence[Path],
    out: Path,
    overrides: RecipeOverrides,
    report: ProgressCallback = ignore_progress,
    *,
    base: LanguagePack | None = None,
    optional_inputs: OptionalModelInputs = NO_OPTIONAL_INPUTS,
    process_group: ProcessGroup = SINGLE_PROCESS,
) -> LanguagePack:
    """Build a pack and return it.

    Args:
        texts: Files, directories, or `Path("-")` for standard input.
        out: The output directory.
        overrides: Recipe settings that override the defaults for the size of the corpus.
        report: The progress callback. If it raises, the build stops, and the same call resumes it.
        base: A pack to continue from.
        optional_inputs: The input files of the models that are not trained on the text.
        process_group: The process group under torchrun. Only rank 0 calls this function.
    """
    requested_recipe = apply_overrides(Recipe(), overrides)
    staging = PackStagingArea(out)
    # Everything that can be validated without reading the whole corpus is validated first.
    HunspellDictionary(requested_recipe.dictionaries)  # raises if a dictionary is missing
    with (
        staging.acquire_lock(),
        spool_streams(find_text_files(texts), staging.staging_directory / "input") as files,
    ):
        text_sample = read_sample(files)
        card = _create_card(requested_recipe, text_sample, base)
        staging.validate_destination(card.code)
        optional_inputs.validate_files(card)
        if requested_recipe.vectors.method != "random":
            import_gensim_models()  # raises if gensim is missing

        checkpoints = CheckpointStore(
            staging.staging_directory / "saved", files, [overrides, base and base.card.identity]
        )
        checkpoints.report_resumption(report)
        job = _BuildJob(
            files=files,
            text_sample=text_sample,
            card=card,
            overrides=overrides,
            base=BasePack(base) if base else None,
            optional_inputs=optional_inputs,
            process_group=process_group,
            checkpoints=checkpoints,
            report=report,
        )
        job.write_pack(staging.draft_directory)

        staging.validate_destination(card.code)  # it may have changed during hours of training
        staging.publish_draft()
        checkpoints.delete_checkpoints()
    return LanguagePack(staging.pack_directory)


@dataclass(frozen=True)
class _BuildJob:
    """The validated inputs of one build, and its resumable stages."""

    files: Sequence[Path]
    text_sample: str
    card: PackCard
    overrides: RecipeOverrides
    base: BasePack | None
    optional_inputs: OptionalModelInputs
    process_group: ProcessGroup
    checkpoints: CheckpointStore
    report: ProgressCallback

    def write_pack(self, pack_directory: Path) -> None:
        prepared = self._load_or_prepare_corpus()
        token_count = len(prepared.training_corpus.token_ids) + len(
            prepared.holdout_corpus.token_ids
        )
        recipe = self._resolve_recipe(token_count)
        network = self._initialize_network(prepared, recipe)
        recipe = structs.replace(recipe, network=network.config)  # a base pack fixes the sizes
        run_metadata = train_network(
            network,
            prepared.dataset,
            recipe.schedule,
            self.checkpoints,
            self.process_group,
            self.report,
        )
        card = add_training_metadata(
            self.card,
            recipe,
            self.files,
            prepared,
            run_metadata,
            base=self.base,
            optional_inputs=self.optional_inputs,
        )
        assemble_pack(
            pack_directory,
            card,
            recipe,
            self.files,
            prepared,
            network,
            self.report,
            base=self.base,
            optional_inputs=self.optional_inputs,
        )

    def _resolve_recipe(self, token_count: int) -> Recipe:
        defaults = get_default_recipe(token_count)
        if self.base:
            defaults = self.base.adjust_recipe(defaults)
        return apply_overrides(defaults, self.overrides)

    def _load_or_prepare_corpus(self) -> PreparedCorpus:
        if arrays := self.checkpoints.load_checkpoint(_PREPARED_CORPUS_NAME):
            return PreparedCorpus.from_arrays(arrays)
        language = self.card.language
        corpus = read_corpus(self.files, language, self.report)
        _validate_corpus(corpus, self.card, self.text_sample)
        recipe = self._resolve_recipe(len(corpus.token_ids))
        sources = [recipe.get_source_config(file) for file in self.files]
        prepared = prepare_corpus(corpus, language, recipe, sources, self.report, self.base)
        self.checkpoints.save_checkpoint(_PREPARED_CORPUS_NAME, prepared.to_arrays())
        return prepared

    def _initialize_network(self, prepared: PreparedCorpus, recipe: Recipe) -> FactoredLSTM:
        network = create_network(prepared, recipe, self.base)
        if apply_overrides(network.config, self.overrides.get("network", {})) != network.config:
            raise IsharaError("A build that continues from a pack cannot resize its network.")
        validate_model_size(network, Vocabulary(prepared.vocabulary))
        if not self.checkpoints.load_checkpoint(CHECKPOINT_NAME):
            pretrain_embeddings(network, prepared, recipe, self.report)
        return network


def _create_card(recipe: Recipe, text_sample: str, base: LanguagePack | None) -> PackCard:
    """Return the card for `recipe.language`, or else for the base pack's or detected language."""
    if not text_sample:
        raise IsharaError("Cannot build a pack: the text is empty.")
    if not base:
        return create_pack_card(recipe.language or detect_language(text_sample), text_sample)
    card = create_pack_card(recipe.language, text_sample) if recipe.language else base.card
    if card.script != base.card.script:
        raise IsharaError(
            "A pack for {code} cannot continue from {directory}, which is for another script.",
            code=card.code,
            directory=base.directory,
        )
    if recipe.vectors.method != "random":
        raise IsharaError(
            "The setting vectors.method cannot be {method}: "
            "a build that continues from a pack starts from that pack's vectors.",
            method=recipe.vectors.method,
        )
    return card


def _validate_corpus(corpus: Corpus, card: PackCard, text_sample: str) -> None:
    """Raise `IsharaError` unless `corpus` has enough words, mostly in the script of `card`."""
    counts = corpus.count_types()
    word_count = int(counts[len(SPECIAL_TOKENS) :].sum())
    foreign_count = counts[SPECIAL_TOKENS.index(FOREIGN_TOKEN)]
    if foreign_count > word_count:
        detected_script = detect_script(text_sample)
        if detected_script == card.script:
            raise IsharaError(
                "Most of the text is not words in the {script} script.",
                script=get_script_name(card.script),
            )
        raise IsharaError(
            "The text is in the {detected} script, but {code} is written in the {script} script.",
            detected=get_script_name(detected_script),
            code=card.code,
            script=get_script_name(card.script),
        )
    if word_count < MIN_WORD_COUNT:
        raise IsharaError(
            "The text is too short: a pack needs {minimum:,} words, and it has {count:,}.",
            minimum=MIN_WORD_COUNT,
            count=word_count,
        )
