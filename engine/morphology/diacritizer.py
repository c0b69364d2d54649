"""Restore the diacritics of Arabic text by classifying each letter.

Word-internal diacritics depend mostly on the word: convolutions over its letters and their lexicon
features predict those. The case ending depends on the sentence: `الولد` takes damma in `جاء الولد`
and kasra in `مع الولد`. So a backward and a forward LSTM run over the words, and the classifier
sees the letter and its word's context. The entry point is `Diacritizer.diacritize`.

`ishara.training.morphology.diacritizer_network` defines the same layers in torch.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np
import threadpoolctl
from numpy.typing import NDArray

from ishara.engine.languages.arabic.diacritics import (
    DIACRITIC_CLASSES,
    UNKNOWN_CLASS,
    DiacritizedWord,
    insert_diacritics,
    is_class_compatible,
    parse_diacritics,
)
from ishara.engine.languages.arabic.letters import araby
from ishara.engine.languages.arabic.orthography import ARABIC
from ishara.engine.lexicon.tokenizer import (
    ATTACHED_MARKER,
    FOREIGN_TOKEN,
    PARAGRAPH_TOKEN,
    START_TOKEN,
    Token,
    is_word,
    tokenize,
)
from ishara.engine.morphology.config import DEFAULT_DIACRITIZER_CONFIG, DiacritizerConfig
from ishara.engine.morphology.diacritic_features import DiacriticFeatureExtractor, expand_spans
from ishara.engine.storage.tensors import Arrays, FloatArray, decode_strings

LETTERS = "".join(map(chr, [*range(0x621, 0x63B), *range(0x641, 0x64B)]))
POSITION_COUNT = 12
"""The number of distinct position embeddings from each end of a word."""
EMBEDDING_OFFSETS = (0, len(LETTERS) + 1, len(LETTERS) + 1 + POSITION_COUNT)
"""The first embedding row of the letters, the positions from the start and those from the end."""
CONVOLUTION_COUNT = 3

_LETTER_IDS = {letter: letter_id for letter_id, letter in enumerate(LETTERS, 1)}
_IS_COMPATIBLE = np.array(  # (input class, predicted class)
    [
        [is_class_compatible(input_class, predicted) for predicted in range(UNKNOWN_CLASS)]
        for input_class in range(UNKNOWN_CLASS + 1)
    ]
)
_IS_TANWIN = np.array(  # by class, UNKNOWN_CLASS included
    [not set(diacritics).isdisjoint(araby.TANWIN) for diacritics in DIACRITIC_CLASSES] + [False]
)

IndexArray = NDArray[np.intp]


class TokenFeatures(NamedTuple):
    """The network input for a set of distinct tokens. A non-word token has one blank letter."""

    letter_ids: IndexArray
    """(letters, 3): the letter, and its position from the start and from the end of its word."""
    lexicon_features: FloatArray
    """(letters, FEATURE_COUNT)."""
    lengths: IndexArray
    """(tokens,), in letters."""
    word_ids: IndexArray
    """(tokens,): the row in the embedding table of common tokens, or 0."""

    @classmethod
    def from_words(
        cls,
        words: Sequence[DiacritizedWord],
        feature_extractor: DiacriticFeatureExtractor,
        common_word_ids: Mapping[str, int],
    ) -> TokenFeatures:
        lengths = np.array([len(word.classes) for word in words])
        letter_ids = [
            _LETTER_IDS.get(letter, 0) for word in words for letter in word.key[: len(word.classes)]
        ]
        from_start = expand_spans(np.zeros_like(lengths), lengths)
        from_end = lengths.repeat(lengths) - 1 - from_start
        positions = np.minimum([from_start, from_end], POSITION_COUNT - 1)
        return cls(
            letter_ids=np.column_stack([letter_ids, *positions]),
            lexicon_features=feature_extractor.compute_features(words),
            lengths=lengths,
            word_ids=np.array([common_word_ids.get(word.key, 0) for word in words]),
        )


class _Batch(NamedTuple):
    """The passages of one forward pass, and the span of the text that they are from."""

    passages: list[list[Token]]
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def parse_token(key: str, text: str) -> DiacritizedWord:
    """Return a token with its existing diacritics. A word with a non-Arabic letter is foreign."""
    if not is_word(key):
        symbol = START_TOKEN if key == PARAGRAPH_TOKEN else key.removesuffix(ATTACHED_MARKER)
        return DiacritizedWord(symbol, bytes([UNKNOWN_CLASS]))
    word = parse_diacritics(text)
    if word.classes and _LETTER_IDS.keys() >= set(word.key):
        return word
    return DiacritizedWord(FOREIGN_TOKEN, bytes([UNKNOWN_CLASS]))


class Diacritizer:
    def __init__(
        self, arrays: Arrays, config: DiacritizerConfig = DEFAULT_DIACRITIZER_CONFIG
    ) -> None:
        threadpoolctl.threadpool_limits(1, "blas")  # its threads busy-wait between small products
        self._config = config
        self._feature_extractor = DiacriticFeatureExtractor(arrays)
        common_words = decode_strings(arrays["common"])
        self._common_word_ids = {key: word_id for word_id, key in enumerate(common_words, 1)}
        self._weights = {
            name: array.astype(np.float32)
            for name, array in arrays.items()
            if array.dtype.kind == "f"
        }

    def diacritize(self, text: str) -> str:
        """Return `text` with diacritics inserted. Each line is processed independently.

        A letter that has diacritics keeps them and gains none, except a vowel for a bare shadda.
        """
        return "".join(self.generate_diacritized_text(text))

    def generate_diacritized_text(self, text: str) -> Iterator[str]:
        """Yield the result of `diacritize` in pieces. A long text is processed on several cores."""
        config = self._config
        passages = _split_passages(tokenize(text, ARABIC), config.passage_length)
        batches = _group_passages(passages, config.batch_token_count, len(text))
        first_batches = list(islice(batches, 2))
        diacritize_batch = partial(self._diacritize_batch, text)
        if len(first_batches) == 1:
            yield diacritize_batch(first_batches[0])
            return
        thread_count = min(config.max_thread_count, os.process_cpu_count() or 1)
        with ThreadPoolExecutor(thread_count) as executor:
            all_batches = chain(first_batches, batches)
            yield from executor.map(diacritize_batch, all_batches, buffersize=thread_count + 1)

    def restore_diacritics(
        self, passages: Sequence[Sequence[DiacritizedWord]], look_ahead: bool = True
    ) -> list[DiacritizedWord]:
        """Return the concatenated tokens of `passages` with their predicted diacritic classes."""
        words = list(chain.from_iterable(passages))
        input_classes = np.frombuffer(b"".join(word.classes for word in words), np.uint8)
        ends = np.cumsum([len(word.classes) for word in words])
        logits = self.compute_logits(passages, look_ahead)
        predicted = np.where(_IS_COMPATIBLE[input_classes], logits, -np.inf).argmax(1)

        # `أيضاً` has its tanwin on the alif, and needs no second one on the preceding letter.
        has_tanwin = np.logical_or.reduceat(_IS_TANWIN[input_classes], np.append(0, ends[:-1]))
        is_second_tanwin = has_tanwin.repeat(np.diff(ends, prepend=0)) & _IS_TANWIN[predicted]
        is_unchanged = (input_classes == UNKNOWN_CLASS) | is_second_tanwin
        classes = np.where(is_unchanged, input_classes, predicted).astype(np.uint8).tobytes()
        return [
            DiacritizedWord(word.key, classes[end - len(word.classes) : end])
            for word, end in zip(words, ends.tolist(), strict=True)
        ]

    def compute_logits(
        self, passages: Sequence[Sequence[DiacritizedWord]], look_ahead: bool = True
    ) -> FloatArray:
        """Return (letters of all tokens, classes). `look_ahead` enables the backward LSTM."""
        # The context-free layers run once per type, that is, per distinct token.
        types: dict[DiacritizedWord, int] = {}
        type_ids = np.array(
            [types.setdefault(word, len(types)) for word in chain.from_iterable(passages)]
        )
        features = TokenFeatures.from_words(
            list(types), self._feature_extractor, self._common_word_ids
        )
        letter_states, word_states = self._encode_types(features)
        passage_lengths = np.array([len(passage) for passage in passages])
        context_states = self._encode_context(word_states[type_ids], passage_lengths, look_ahead)

        starts = np.cumsum(features.lengths) - features.lengths
        token_lengths = features.lengths[type_ids]
        letter_rows = expand_spans(starts[type_ids], token_lengths)
        token_rows = np.arange(len(type_ids)).repeat(token_lengths)
        logits, block_length = [], self._config.block_length
        for start in range(0, len(letter_rows), block_length):
            states = letter_states[letter_rows[start : start + block_length]]
            states += context_states[token_rows[start : start + block_length]]
            hidden_states = self._apply_linear("hidden", _apply_relu(states))
            logits.append(self._apply_linear("marks", _apply_relu(hidden_states)))
        return np.concatenate(logits)

    def _diacritize_batch(self, text: str, batch: _Batch) -> str:
        """Return `text[batch.start : batch.end]` with diacritics inserted."""
        passages, offset, end = batch
        if not passages:
            return text[offset:end]
        words = self.restore_diacritics(
            [[parse_token(token.key, token.text) for token in passage] for passage in passages]
        )
        pieces: list[str] = []
        for token, word in zip(chain.from_iterable(passages), words, strict=True):
            if is_word(word.key):
                pieces += text[offset : token.start], insert_diacritics(token.text, word.classes)
                offset = token.end
        return "".join(pieces) + text[offset:end]

    def _encode_types(self, features: TokenFeatures) -> tuple[FloatArray, FloatArray]:
        """Return the classifier's input for each letter, and the LSTMs' input for each type."""
        offsets = np.append(0, features.lengths.cumsum())
        block_starts = offsets.searchsorted(range(0, offsets[-1], self._config.block_length))
        letter_states, word_states = [], []
        for start, end in pairwise(sorted({*block_starts, len(features.lengths)})):
            letters = slice(offsets[start], offsets[end])
            block = TokenFeatures(
                features.letter_ids[letters],
                features.lexicon_features[letters],
                features.lengths[start:end],
                features.word_ids[start:end],
            )
            states = self._encode_letters(block)
            letter_states.append(self._apply_linear("letter", states))
            word_states.append(self._encode_words(block, states))
        return np.concatenate(letter_states), np.concatenate(word_states)

    def _encode_letters(self, features: TokenFeatures) -> FloatArray:
        """Apply residual convolutions of width 3, zero-padded at word boundaries."""
        states = self._apply_linear("read", features.lexicon_features)
        for rows in (features.letter_ids + EMBEDDING_OFFSETS).T:
            states += self._weights["shapes.weight"][rows]
        letter_count, width = states.shape
        # (letters, 3): the previous, the same and the next letter. -1 selects the zero padding.
        window_rows = np.arange(letter_count)[:, None] + (-1, 0, 1)
        window_rows[:, ::2][features.letter_ids[:, 1:] == 0] = -1
        padded_states = np.zeros((letter_count + 1, width), np.float32)
        for layer_index in range(CONVOLUTION_COUNT):
            padded_states[:-1] = _apply_rms_norm(states)
            windows = padded_states.take(window_rows, 0).reshape(letter_count, -1)
            states += _apply_relu(self._apply_linear(f"convolutions.{layer_index}", windows))
        return _apply_rms_norm(states)

    def _encode_words(self, features: TokenFeatures, letter_states: FloatArray) -> FloatArray:
        """Combine the mean letter state, the last letter state and the word embedding."""
        lengths = features.lengths
        starts = lengths.cumsum() - lengths
        mean_states = np.add.reduceat(letter_states, starts) / lengths[:, None].astype(np.float32)
        last_states = letter_states[starts + lengths - 1]
        embeddings = self._weights["own.weight"][features.word_ids]
        inputs = np.hstack([mean_states, last_states, embeddings])
        return _apply_rms_norm(self._apply_linear("word", inputs))

    def _encode_context(
        self, word_states: FloatArray, passage_lengths: IndexArray, look_ahead: bool
    ) -> FloatArray:
        """Run the backward LSTM, then the forward LSTM on its output: (tokens, width)."""
        ends = np.cumsum(passage_lengths)
        backward_states = self._run_lstm("later", word_states, ends - 1, passage_lengths, -1)
        inputs = np.hstack([word_states, backward_states * look_ahead])
        starts = ends - passage_lengths
        forward_states = self._run_lstm("earlier", inputs, starts, passage_lengths, 1)
        return self._apply_linear("context", np.hstack([inputs, forward_states]))

    def _run_lstm(
        self,
        layer_name: str,
        inputs: FloatArray,
        first_rows: IndexArray,
        lengths: IndexArray,
        direction: int,
    ) -> FloatArray:
        """Run an LSTM over sequences that begin at `first_rows` and advance by `direction`.

        The batch is sorted by decreasing length, so the unfinished sequences are always a prefix.
        """
        input_weight, recurrent_weight, input_bias, recurrent_bias = (
            self._weights[f"{layer_name}.{name}_l0"]
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        hidden_size = recurrent_weight.shape[1]
        # Each step's rows are contiguous in this order.
        is_active = np.arange(lengths.max())[:, None] < np.sort(lengths)[::-1]  # (steps, sequences)
        steps, sequences = is_active.nonzero()
        rows = first_rows[np.argsort(-lengths)][sequences] + direction * steps
        projected_inputs = inputs[rows] @ input_weight.T
        projected_inputs += input_bias + recurrent_bias
        # sigmoid(x) = tanh(x / 2) / 2 + 1 / 2, so one tanh call activates all four gates.
        gate_scales = np.array([0.5, 0.5, 1, 0.5], np.float32).repeat(hidden_size)
        gate_offsets = 1 - gate_scales
        outputs = np.empty((len(inputs), hidden_size), np.float32)
        hidden_states = cell_states = np.zeros((len(lengths), hidden_size), np.float32)
        for start, end in pairwise([0, *is_active.sum(1).cumsum().tolist()]):
            gates = projected_inputs[start:end]
            gates += (recurrent_weight @ hidden_states[: end - start].T).T
            gates *= gate_scales
            np.tanh(gates, out=gates)
            gates *= gate_scales
            gates += gate_offsets
            gates = gates.reshape(-1, 4, hidden_size).swapaxes(0, 1)  # in torch.nn.LSTM order
            input_gate, forget_gate, cell_candidate, output_gate = gates
            cell_states = forget_gate * cell_states[: end - start] + input_gate * cell_candidate
            hidden_states = outputs[rows[start:end]] = output_gate * np.tanh(cell_states)
        return outputs

    def _apply_linear(self, layer_name: str, inputs: FloatArray) -> FloatArray:
        weight, bias = self._weights[f"{layer_name}.weight"], self._weights[f"{layer_name}.bias"]
        outputs: FloatArray = inputs @ weight.T
        outputs += bias
        return outputs


def _apply_relu(values: FloatArray) -> FloatArray:
    """Overwrite the negative `values` with 0."""
    rectified: FloatArray = np.maximum(values, 0, out=values)
    return rectified


def _apply_rms_norm(values: FloatArray) -> FloatArray:
    mean_squares = np.vecdot(values, values) / values.shape[1] + 1e-5
    normalized: FloatArray = values / np.sqrt(mean_squares)[:, None]
    return normalized


def _group_passages(
    passages: Iterable[list[Token]], token_count: int, text_length: int
) -> Iterator[_Batch]:
    """Yield at least one batch. Their spans partition the text."""
    batch: list[list[Token]] = []
    start = batch_token_count = 0
    for passage in passages:
        if batch_token_count >= token_count:
            end = passage[1].start
            yield _Batch(batch, start, end)
            batch, start, batch_token_count = [], end, 0
        batch.append(passage)
        batch_token_count += len(passage)
    yield _Batch(batch, start, text_length)


def _split_passages(tokens: Iterable[Token], passage_length: int) -> Iterator[list[Token]]:
    """Yield each line, or each part of a long line, between two start tokens."""
    boundary = Token(START_TOKEN, "", 0)
    passage: list[Token] = []
    for token in tokens:
        if token.key != PARAGRAPH_TOKEN:
            passage.append(token)
        is_full = len(passage) >= passage_length * (2 if token.is_word else 1)
        if passage and (token.key == PARAGRAPH_TOKEN or is_full):
            yield [boundary, *passage, boundary]
            passage = []
    if passage:
        yield [boundary, *passage, boundary]
