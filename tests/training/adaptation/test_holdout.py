import random

from hypothesis import given, settings
from hypothesis import strategies as st

from ishara.training.adaptation.deduplication import merge_near_duplicates
from ishara.training.adaptation.holdout import split_holdout


def generate_document(seed, paragraph_count=5, words_per_paragraph=40):
    rng = random.Random(seed)
    return "\n".join(
        " ".join("".join(rng.choices("abcdefgh", k=5)) for _ in range(words_per_paragraph))
        for _ in range(paragraph_count)
    )


def test_draft_contributes_only_its_differing_paragraphs():
    final, extra_paragraph = (
        generate_document(1),
        generate_document(2, paragraph_count=1, words_per_paragraph=10),
    )
    draft = final.rpartition("\n")[0] + "\n" + extra_paragraph
    assert merge_near_duplicates([draft, final, final]) == [f"{final}\n{extra_paragraph}"]


def test_boilerplate_paragraph_keeps_its_repetitions():
    boilerplate = generate_document(1, paragraph_count=1, words_per_paragraph=120)
    (merged,) = merge_near_duplicates(
        [f"Dear {'x' * name_length}\n{boilerplate}" for name_length in range(1, 7)]
    )
    assert merged.count(boilerplate) == 6


def test_near_duplicates_do_not_leak_into_the_training_set():
    originals = [generate_document(seed) for seed in range(30)]
    edited = [text.replace("\n", " and\n") for text in originals]
    training_texts, held_out_texts = split_holdout(merge_near_duplicates(originals + edited), bool)
    assert held_out_texts
    for text in held_out_texts:
        assert text[:60] not in "\n".join(training_texts)


def test_only_new_documents_are_held_out():
    documents = [generate_document(seed) for seed in range(30)]
    _, held_out_texts = split_holdout(documents, lambda text: text in documents[:10])
    assert held_out_texts
    assert set(held_out_texts) < set(documents[:10])


def test_single_long_paragraph_is_split_for_the_holdout():
    training_texts, held_out_texts = split_holdout(
        [generate_document(1, paragraph_count=1, words_per_paragraph=4000)], bool
    )
    assert 300 <= len(" ".join(held_out_texts).split()) < len(" ".join(training_texts).split())


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(1, 6), st.integers(1, 200)), min_size=1, max_size=15))
def test_split_partitions_the_words(shapes):
    documents = [generate_document(seed, *shape) for seed, shape in enumerate(shapes)]
    training_texts, held_out_texts = split_holdout(documents, bool)
    assert training_texts
    assert sorted(" ".join(training_texts + held_out_texts).split()) == sorted(
        " ".join(documents).split()
    )
