"""Readers for lemma lists and treebanks, plain or xz-compressed."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import conllu
import regex
from conllu.exceptions import ParseException

from ishara.engine.errors import IsharaError
from ishara.engine.languages.arabic.inflection import normalize_hamza
from ishara.engine.languages.arabic.lemmas import VERB, Lemma
from ishara.engine.languages.arabic.orthography import ARABIC
from ishara.engine.lexicon.tokenizer import ATTACHED_MARKER, SYMBOL_TOKEN, is_word, tokenize
from ishara.engine.morphology.segmenter import Segmentation, mark_clitics
from ishara.training.data.text_files import read_lines

_ROOT_PATTERN = regex.compile("[[ءب-ي]--ة]{3,4}", regex.V1)
# Four letters with a derivational prefix, a hamza or a long vowel: probably a noun, not a root.
_DERIVED_NOUN_PATTERN = regex.compile("(?=.{4})(?:[مت]|.*[ءوي])")
_HOLDOUT_INTERVAL = 10  # every tenth document of a treebank is held out


class TaggedSentence(NamedTuple):
    words: list[Segmentation]
    tags: list[tuple[str, ...]]
    """For each word, the universal part-of-speech tag of each segment."""


class Treebank(NamedTuple):
    training: list[TaggedSentence]
    holdout: list[TaggedSentence]


def read_lemmas(path: Path) -> list[Lemma]:
    """Read a TSV file of vocalized lemma, root and category. Other lines are skipped."""
    rows = (line.strip().split("\t") for line, _ in read_lines(path))
    lemmas = [
        Lemma(vocalized, _normalize_root(root), category)
        for vocalized, root, category in (row for row in rows if len(row) == 3)
        if ARABIC.matches_script(vocalized) and ARABIC.normalize_word(vocalized)
    ]
    if not any(lemma.root for lemma in lemmas):
        raise IsharaError("{file} has no lines of a lemma, a root and a category.", file=path)
    # Dictionaries often list a noun as its own root. `خليج` counts as a root only if it has a verb.
    verb_roots = {lemma.root for lemma in lemmas if lemma.category == VERB}
    return [
        lemma._replace(root="")
        if lemma.root not in verb_roots and _DERIVED_NOUN_PATTERN.match(lemma.root)
        else lemma
        for lemma in lemmas
    ]


def read_treebank(path: Path) -> Treebank:
    """Read a CoNLL-U file, and hold out every tenth document.

    The segments of a word must be joined by `SpaceAfter=No`, as in UD Arabic-PUD.
    """
    documents: dict[str | None, list[TaggedSentence]] = {}
    document_id = None
    for tokens in _parse_conllu(path):
        document_id = tokens.metadata.get("newdoc id", document_id)
        sentence = TaggedSentence([], [])
        for keys, tags in _join_segments(tokens):
            sentence.words.append(mark_clitics(keys))
            sentence.tags.append(tuple(tags))
        if sentence.words:
            documents.setdefault(document_id, []).append(sentence)
    if not documents:
        raise IsharaError("{file} has no sentences in the CoNLL-U format.", file=path)
    treebank = Treebank([], [])
    for number, sentences in enumerate(documents.values(), 1):
        split = treebank.holdout if number % _HOLDOUT_INTERVAL == 0 else treebank.training
        split.extend(sentences)
    return treebank


def _parse_conllu(path: Path) -> Iterator[conllu.TokenList]:
    stream = io.StringIO("".join(line for line, _ in read_lines(path)))
    try:
        yield from conllu.parse_incr(stream)
    except ParseException as error:
        raise IsharaError(
            "{file} is not valid CoNLL-U: {reason}", file=path, reason=str(error)
        ) from None


def _join_segments(tokens: conllu.TokenList) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the keys and the tags of the segments of each word."""
    keys: list[str] = []
    tags: list[str] = []
    is_attached = False
    for token in tokens:
        # A multiword token or an empty node has a tuple as its id.
        if not isinstance(token["id"], int) or "misc" not in token:
            continue
        piece_keys = [piece.key for piece in tokenize(token["form"], ARABIC)] or [SYMBOL_TOKEN]
        key = max(piece_keys, key=is_word).removesuffix(ATTACHED_MARKER)
        if keys and not (is_attached and is_word(key)):
            yield keys, tags
            keys, tags = [], []
        keys.append(key)
        tags.append(token["upos"])
        is_attached = is_word(key) and (token["misc"] or {}).get("SpaceAfter") == "No"
    if keys:
        yield keys, tags


def _normalize_root(listed_root: str) -> str:
    """Return a root of three or four radicals, or "" if `listed_root` is not one.

    Dictionaries write a doubled radical once, and list a loanword as its own root.
    """
    root = normalize_hamza(listed_root).replace("ى", "ي")
    if len(root) == 2:
        root += root[-1]
    return root if _ROOT_PATTERN.fullmatch(root) else ""
