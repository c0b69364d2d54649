"""Generate out-of-vocabulary (OOV) completions with the morph model and the derivation model."""

from collections.abc import Callable

from ishara.engine.completion.config import DEFAULT_COMPLETION_CONFIG, CompletionConfig
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.models.derivations import DerivationModel
from ishara.engine.models.mixture import Mixture


class OovGenerator:
    def __init__(
        self,
        lexicon: Lexicon,
        mixture: Mixture,
        config: CompletionConfig = DEFAULT_COMPLETION_CONFIG,
    ) -> None:
        """The derivation models of `mixture` track the document, whose words they inflect."""
        self._morph_model = lexicon.morph_model
        self._derivation_models = [
            model for model in mixture.models.values() if isinstance(model, DerivationModel)
        ]
        self._config = config

    def generate_words(self, prefix: str, is_suggestible: Callable[[str], bool]) -> list[str]:
        """Return OOV keys that start with `prefix`. Derivations use only suggestible bases."""
        config = self._config
        words = self._morph_model.generate_oov_words(prefix, config.max_morph_word_count)
        for model in self._derivation_models:
            words += model.generate_oov_words(prefix, config.max_derived_word_count, is_suggestible)
        return words
