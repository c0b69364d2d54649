"""The language models of one pack, which give P(word | history) to completion and spelling."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.morph_model import MorphModel
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.models.base import LanguageModel
from ishara.engine.models.caches import PhraseCache, StemCache, WordCache
from ishara.engine.models.correspondence import CorrespondenceModel, CorrespondenceNgram
from ishara.engine.models.derivations import DerivationModel, EndingModel
from ishara.engine.models.mixture import Mixture
from ishara.engine.models.neural.embeddings import FactoredEmbeddings
from ishara.engine.models.neural.model import NeuralLanguageModel
from ishara.engine.models.ngram import KneserNey
from ishara.engine.models.reranker import Reranker
from ishara.engine.models.word_ngram import WordNgram
from ishara.engine.packs.pack import LanguagePack


class Scorer:
    """Loads the models of `pack`. The network is loaded on first use."""

    def __init__(self, pack: LanguagePack) -> None:
        self.pack = pack
        self.language = pack.card.language
        self.vocabulary = Vocabulary(pack.read_arrays("vocabulary"))
        morph_model = MorphModel(pack.read_arrays("morphs"), self.vocabulary, self.language)
        self.lexicon = Lexicon(self.language, self.vocabulary, morph_model)
        self.pack_lexicon = self.lexicon
        """The lexicon without a profile's priors, which would make its misspellings probable."""
        self.ngram = WordNgram(KneserNey(pack.read_arrays("ngram")), self.vocabulary)
        self._ending_model = EndingModel(pack.read_arrays("endings"))

    @cached_property
    def network(self) -> NeuralLanguageModel:
        embeddings = FactoredEmbeddings(self.pack.read_arrays("vectors"), self.vocabulary)
        return NeuralLanguageModel(self.pack.read_arrays("layers"), embeddings, self.lexicon)

    @cached_property
    def correspondence(self) -> CorrespondenceNgram | None:
        """The n-gram of letters and messages, which is optional."""
        if not self.pack.has_model("correspondence"):
            return None
        return CorrespondenceNgram(self.pack.read_arrays("correspondence"), self.ngram)

    def replace_models(self, lexicon: Lexicon, network: NeuralLanguageModel | None = None) -> Self:
        """Return a copy whose models use the priors of `lexicon`. This scorer is unchanged.

        Without `network`, the copy loads the pack's network on first use.
        """
        scorer = copy(self)
        scorer.lexicon, scorer.vocabulary = lexicon, lexicon.vocabulary
        scorer.ngram = replace(self.ngram, vocabulary=lexicon.vocabulary)
        if network is None:
            vars(scorer).pop("network", None)  # it is bound to the previous lexicon
        else:
            scorer.network = network
        return scorer

    def create_models(self, *, use_network: bool = True) -> dict[str, LanguageModel]:
        """Return the mixture's components, in the order of the pack's stored weights.

        The caches are new instances, so that each caller counts its own text.
        """
        return {
            **({"network": self.network} if use_network else {}),
            "ngram": replace(self.ngram, is_standalone=not use_network),
            "words": WordCache(),
            "pairs": PhraseCache(context_length=1),
            "triples": PhraseCache(context_length=2),
            "stems": StemCache(self.lexicon),
            "derivations": DerivationModel(self._ending_model, self.lexicon),
        }

    def create_mixture(self, *, use_network: bool = True) -> Mixture:
        gate_logits = self.pack.read_arrays("mixture")["all" if use_network else "without_network"]
        return Mixture(self.create_models(use_network=use_network), gate_logits)

    def create_reranker(self, mixture: Mixture) -> Reranker:
        """Wrap `mixture`, which must include the network, in the pack's reranker."""
        return Reranker(mixture, self.network, self.pack.read_arrays("mixture"))

    def interpolate_correspondence(self, model: LanguageModel) -> LanguageModel:
        """Add the correspondence n-gram to `model`, if the pack has one."""
        return CorrespondenceModel(model, self.correspondence) if self.correspondence else model

    def is_capitalized(self, keys: list[str]) -> bool:
        """Whether `keys` end with a formula that capitalizes its last word."""
        return self.correspondence is not None and self.correspondence.is_capitalized(keys)

    def get_top_continuations(self, keys: list[str]) -> dict[str, float]:
        """Return a few words, including the most probable after `keys`, from the n-grams alone."""
        probabilities = self.ngram.get_top_continuations(keys)
        if self.correspondence:
            return self.correspondence.adjust_continuations(keys, probabilities)
        return probabilities
