"""The batched and indexed implementations agree with one word at a time, and with avro.py."""

import unicodedata

import avro
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.engine import Engine
from ishara.engine.languages.bengali.avro_rules import transliterate_strictly
from ishara.engine.languages.bengali.letters import WORD_BOUNDARY, key_to_letters
from ishara.engine.models.ngram import KneserNey
from ishara.engine.session.transliteration_state import split_text
from ishara.engine.transliteration.bengali.candidates import TransliterationSearch
from ishara.engine.transliteration.bengali.config import DEFAULT_CONFIG
from ishara.engine.transliteration.bengali.letter_automata import LetterAutomaton, encode_letters


@pytest.fixture(scope="module")
def scorer():
    return Engine("bn").scorer


def compute_word_probability(automaton, word):
    state, probability = automaton.start_state, 1.0
    for letter_id in encode_letters(key_to_letters(word)):
        edges, _ = automaton.find_edges(np.array([state]))
        [edge] = edges[automaton.letter_ids[edges] == letter_id]
        state = automaton.next_states[edge]
        probability *= automaton.probabilities.item(edge)
    return probability * automaton.end_probabilities.item(state)


def test_trie_probabilities_are_proportional_to_priors(scorer):
    vocabulary = scorer.vocabulary
    trie = LetterAutomaton.from_vocabulary(vocabulary)
    ratios = [
        compute_word_probability(trie, word) / np.exp(vocabulary.log_priors[vocabulary.ids[word]])
        for word in ("আমি", "কখন", "ক", "বাড়ি", "স্বাস্থ্য", "দুঃখ")
    ]
    assert ratios == pytest.approx([ratios[0]] * len(ratios), rel=1e-4)


@pytest.mark.parametrize("word", ["আমি", "স্বাস্থ্য", "ঝঞখৌঠ", "বাংলাদেশিদেরকেও"])
def test_ngram_automaton_matches_ngram(scorer, word):
    arrays = scorer.pack.read_arrays("phonetic")
    arrays = {key.removeprefix("spelling."): arrays[key] for key in arrays}
    letter_ids = encode_letters(WORD_BOUNDARY + key_to_letters(word) + WORD_BOUNDARY)
    expected = KneserNey(arrays).score_sequence(letter_ids)[1:].prod(dtype=float)
    probability = compute_word_probability(LetterAutomaton.from_ngram(arrays, 0), word)
    assert probability / expected == pytest.approx(1, rel=1e-4)


def test_prefetched_candidates_equal_those_of_single_words(scorer):
    words = ["a", "ami", "amar", "Amar", "poRa", "kmn", "school", "sir", "qxzqxz", "ka" * 16]
    batch_search, single_search = (TransliterationSearch(scorer, DEFAULT_CONFIG) for _ in range(2))
    batch_search.prefetch_candidates(words)
    for word in words:
        candidates, expected = batch_search.get_candidates(word), single_search.get_candidates(word)
        assert candidates.words.keys == expected.words.keys
        np.testing.assert_allclose(candidates.scores, expected.scores, rtol=1e-3)
        np.testing.assert_allclose(candidates.loanword_scores, expected.loanword_scores, rtol=1e-3)


@given(st.text("aeiouOIUrRZyYwxkKhHsStTdDnNgGjcbm^`:,'", min_size=1, max_size=10))
def test_strict_transliteration_matches_avro(typed):
    expected = unicodedata.normalize("NFC", avro.parse(typed, remap_words=False))
    assert transliterate_strictly(typed) == expected


@given(st.text("ab \n", max_size=40), st.integers(1, 12))
def test_split_text_keeps_text_and_bounds_length(text, max_length):
    parts = list(split_text(text, max_length))
    assert "".join(parts) == text
    assert max(map(len, parts)) <= max_length
    assert all(part[-1].isspace() or part.isalpha() for part in parts[:-1])
