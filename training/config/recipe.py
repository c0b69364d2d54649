"""The recipe: every setting that determines the result of a pack build.

A recipe file and the command-line options are `RecipeOverrides`, which state only some settings.
The others come from `get_default_recipe` once the token count of the corpus is known. Field names
are the keys of recipe files and of the pack card, so they cannot be renamed.
"""

import tomllib
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from ishara.engine.errors import IsharaError
from ishara.engine.storage.decoding import read_text
from ishara.training.config.overrides import RecipeOverrides, apply_overrides

_BUNDLED_RECIPE_DIRECTORY = Path(__file__).parents[1] / "recipes"


class SourceConfig(Struct, frozen=True, forbid_unknown_fields=True):
    """The attribution and sampling weight of a group of corpus files."""

    files: str = "*"
    """A glob pattern for the file names."""
    credit: str = ""
    licence: str = "none stated"
    weight: Annotated[float, Meta(ge=0.01, le=100)] = 1.0
    """How many times each document counts, in the network, the vocabulary and the n-gram."""
    proofread: bool = False
    """Whether the text is edited, and so a reference for correct spelling."""


class NetworkConfig(Struct, frozen=True):
    """The layer sizes of the factored LSTM."""

    width: Annotated[int, Meta(ge=8, le=2048, multiple_of=2)] = 128
    """The embedding size. It is even because int4 quantization packs two values in a byte."""
    cells: Annotated[int, Meta(ge=8, le=2048)] = 256
    """The hidden size of the LSTM."""
    state: Annotated[int, Meta(ge=8, le=2048)] = 128
    """The size of the residual stream above the LSTM."""
    layers: Annotated[int, Meta(ge=1, le=16)] = 1
    """The number of attention layers."""
    heads: Annotated[int, Meta(ge=1, le=16)] = 2
    """The number of attention heads."""


class ScheduleConfig(Struct, frozen=True):
    """The hyperparameters for training the factored LSTM."""

    passes: Annotated[float, Meta(ge=0.001, le=1000)] = 2.0
    """The number of epochs."""
    minutes: Annotated[float, Meta(gt=0, le=525_600)] | None = None
    """A time budget for training the network. It can only reduce the number of epochs."""
    window: Annotated[int, Meta(ge=8, le=2048)] = 128
    """The sequence length, in tokens."""
    batch: Annotated[int, Meta(ge=1, le=4096)] = 16
    """The number of sequences per step, summed over all processes."""
    softmax: Literal["sampled", "adaptive"] = "sampled"
    samples: Annotated[int, Meta(ge=16, le=65_536)] = 1024
    """The number of negative samples, or the head size of the adaptive softmax, in words."""
    learning_rate: Annotated[float, Meta(ge=1e-6, le=0.1)] = 4e-3
    weight_decay: Annotated[float, Meta(ge=0, le=5)] = 0.05
    dropout: Annotated[float, Meta(ge=0, le=0.9)] = 0.0
    muon: bool = False
    """Whether Muon updates the layer matrices. It costs a few percent of a step, even on a CPU."""
    seed: Annotated[int, Meta(ge=0, le=2**32 - 1)] = 0
    checkpoint_seconds: Annotated[float, Meta(ge=0, le=86_400)] = 30.0
    """The minimum interval between checkpoints."""


class EmbeddingInitConfig(Struct, frozen=True):
    """The initialization of the embedding table."""

    method: Literal["random", "word2vec", "fasttext"] = "random"
    skip_gram: bool = False
    """Whether gensim uses the skip-gram objective instead of CBOW."""
    frozen: bool = False
    """Whether the table keeps its initial values during training."""


class Recipe(Struct, frozen=True):
    language: str = ""
    """The language code. If it is empty, the language is detected from the corpus."""
    name: str = ""
    """The display name of the language. If it is empty, the endonym is used."""
    words: Annotated[int, Meta(ge=10, le=1_000_000)] = 400_000
    """The maximum vocabulary size."""
    common_words: Annotated[int, Meta(ge=0, le=1_000_000)] = 12_000
    """The maximum number of words that have a whole-word embedding."""
    stems: Annotated[int, Meta(ge=1, le=65_535)] = 20_000
    """The maximum number of stems that have an embedding."""
    ngrams: Annotated[int, Meta(ge=100, le=2_400_000)] = 1_000_000
    """The maximum number of n-grams above the unigrams."""
    min_documents: Annotated[int, Meta(ge=1, le=1000)] = 1
    """The minimum document frequency of a stored word, or n-gram of three or more words."""
    dictionaries: tuple[str, ...] = ()
    """Hunspell dictionaries, such as `en_GB`, used to detect misspellings in the corpus."""
    network: NetworkConfig = NetworkConfig()
    vectors: EmbeddingInitConfig = EmbeddingInitConfig()
    schedule: ScheduleConfig = ScheduleConfig()
    sources: tuple[SourceConfig, ...] = ()

    def get_source_config(self, path: Path) -> SourceConfig:
        """Return the first of `sources` that matches the name of `path`, or the default."""
        matches = (source for source in self.sources if fnmatchcase(path.name, source.files))
        return next(matches, SourceConfig())


class _SizePreset(NamedTuple):
    """The defaults for a corpus of at least `min_token_count` tokens."""

    min_token_count: int
    network: NetworkConfig
    common_word_count: int
    stem_count: int
    window_length: int
    sample_count: int
    learning_rate: float


# These presets and the constants after them are untuned.
_SIZE_PRESETS = (
    _SizePreset(0, NetworkConfig(64, 96, 64, 1, 1), 12_000, 32_000, 64, 512, 1e-2),
    _SizePreset(300_000, NetworkConfig(128, 192, 128, 1, 2), 12_000, 32_000, 128, 1024, 8e-3),
    _SizePreset(5_000_000, NetworkConfig(192, 384, 256, 1, 2), 24_000, 48_000, 256, 2048, 6e-3),
    _SizePreset(20_000_000, NetworkConfig(256, 512, 384, 2, 4), 40_000, 56_000, 256, 4096, 4e-3),
)
_TARGET_TOKEN_COUNT = 4_000_000  # summed over all epochs; a few minutes on one core
_MIN_EPOCH_COUNT, _MAX_EPOCH_COUNT = 1.5, 4.0
_MIN_BATCH_SIZE, _MAX_BATCH_SIZE = 2, 32
_MIN_STEP_COUNT = 400  # a small corpus reaches this with smaller batches


def get_default_recipe(token_count: int) -> Recipe:
    """Return the defaults for a corpus of `token_count` tokens. The network grows with it."""
    preset = next(
        preset for preset in reversed(_SIZE_PRESETS) if preset.min_token_count <= token_count
    )
    epoch_count = min(max(_TARGET_TOKEN_COUNT / token_count, _MIN_EPOCH_COUNT), _MAX_EPOCH_COUNT)
    full_batch_step_count = epoch_count * token_count / (_MAX_BATCH_SIZE * preset.window_length)
    batch_size = round(_MAX_BATCH_SIZE * full_batch_step_count / _MIN_STEP_COUNT)
    schedule = ScheduleConfig(
        passes=round(epoch_count, 1),
        window=preset.window_length,
        batch=min(max(batch_size, _MIN_BATCH_SIZE), _MAX_BATCH_SIZE),
        samples=preset.sample_count,
        learning_rate=preset.learning_rate,
        dropout=0.1 if epoch_count > 2.5 else 0.0,
        muon=True,
    )
    return Recipe(
        common_words=preset.common_word_count,
        stems=preset.stem_count,
        network=preset.network,
        schedule=schedule,
    )


def read_overrides(name: str | Path) -> RecipeOverrides:
    """Read and validate a recipe. `name` is a TOML file or the language code of a bundled pack."""
    bundled_paths = {path.stem: path for path in _BUNDLED_RECIPE_DIRECTORY.glob("*.toml")}
    path = bundled_paths.get(str(name), Path(name))
    text = read_text(path)
    try:
        overrides = tomllib.loads(text)
        apply_overrides(Recipe(), overrides)
    except tomllib.TOMLDecodeError as error:
        raise IsharaError(
            "{file} is not a valid recipe: {reason}.", file=path, reason=error
        ) from None
    except IsharaError as error:
        raise IsharaError(
            "{file} is not a valid recipe. {reason}", file=path, reason=error.message
        ) from None
    return overrides
