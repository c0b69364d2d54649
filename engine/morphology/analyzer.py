"""The facade of a pack's morphology models. Each model is loaded on first use."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ishara.engine.errors import IsharaError
from ishara.engine.languages.arabic.lemmas import decode_lemmas
from ishara.engine.languages.arabic.orthography import ARABIC
from ishara.engine.lexicon.tokenizer import tokenize
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.morphology.diacritizer import Diacritizer
from ishara.engine.morphology.roots import RootExtractor
from ishara.engine.morphology.segmenter import CLITIC_MARKER, CliticSegmenter
from ishara.engine.morphology.tagger import Tagger, TaggerFeatureExtractor
from ishara.engine.morphology.word_frequencies import WordFrequencies
from ishara.engine.packs.catalog import find_pack
from ishara.engine.storage.tensors import Arrays


class Word(NamedTuple):
    text: str
    start: int
    """The offset in the analyzed text, in code points."""
    segments: tuple[str, ...]
    """The clitics and their host, without diacritics."""
    tags: tuple[str, ...]
    """The Universal Dependencies part-of-speech tag of each segment."""


class Morphology:
    def __init__(self, language: str | Path = "ar") -> None:
        """`language` is a language code or a pack directory."""
        self._pack = find_pack(language)

    def root(self, word: str) -> str | None:
        """Return the root with any hamza as `ء`, or None for a particle or if no root matches."""
        return self.root_extractor.find_root(word)

    def analyse(self, text: str, *, look_ahead: bool = True) -> list[Word]:
        """Segment and tag the Arabic words of `text`.

        Without `look_ahead`, the analysis of a word does not depend on later words.
        """
        tokens = list(tokenize(text, ARABIC))
        segmentations = self.segmenter.segment_words([token.key for token in tokens], look_ahead)
        word_tags = self.tagger.tag_words(segmentations, look_ahead)
        words = []
        for token, morphs, tags in zip(tokens, segmentations, word_tags, strict=True):
            if token.is_word:
                segments = tuple(morph.strip(CLITIC_MARKER) for morph in morphs)
                words.append(Word(token.text, token.start, segments, tags))
        return words

    def diacritize(self, text: str) -> str:
        """Insert diacritics, keeping all letters and existing diacritics. Lines are independent."""
        return self.diacritizer.diacritize(text)

    @cached_property
    def root_extractor(self) -> RootExtractor:
        lemmas = decode_lemmas(self._read_arrays("lemmas"))
        return RootExtractor.from_arrays(lemmas, self._read_arrays("roots"))

    @cached_property
    def segmenter(self) -> CliticSegmenter:
        return CliticSegmenter(self._read_arrays("lattice"), self._frequencies)

    @cached_property
    def tagger_feature_extractor(self) -> TaggerFeatureExtractor:
        return TaggerFeatureExtractor(self.root_extractor, self._frequencies)

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self._read_arrays("tagger"), self.tagger_feature_extractor)

    @cached_property
    def diacritizer(self) -> Diacritizer:
        return Diacritizer(self._read_arrays("diacritics"))

    @cached_property
    def _frequencies(self) -> WordFrequencies:
        return WordFrequencies(Vocabulary(self._pack.read_arrays("vocabulary")))

    def _read_arrays(self, model_name: str) -> Arrays:
        if not self._pack.has_model(model_name):
            raise IsharaError(
                "The pack in {directory} was built without the Arabic morphology model “{model}”.",
                directory=self._pack.directory,
                model=model_name,
            )
        return self._pack.read_arrays(model_name)
