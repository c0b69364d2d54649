import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

LETTERS = {"ar": "والبمدرسةكتهنيَّـ", "bn": "কষর্িোেগুলদয়ঁং", "en": "unlockigsed'E"}


@pytest.mark.parametrize(
    ("code", "parts"),
    [
        ("ar", ("وبال", "مدرس", "ة")),
        ("ar", ("وَبِال", "مَدْرَسَ", "ةِ")),
        ("ar", ("", "كتاب", "")),
        ("ar", ("فب", "مدرس", "تهن")),
        ("bn", ("", "ছেলে", "গুলোকেও")),
        ("en", ("un", "lock", "ing")),
    ],
)
def test_segment_splits_at_morph_boundaries(engine_for, code, parts):
    assert engine_for(code).segment("".join(parts)) == parts


@pytest.mark.parametrize("code", LETTERS)
@given(data=st.data())
def test_segments_concatenate_to_word(engine_for, code, data):
    word = data.draw(st.text(LETTERS[code], min_size=1, max_size=14))
    assert "".join(engine_for(code).segment(word)) == word


@given(st.lists(st.sampled_from(["ক", "ক্ষ", "ন্ত", "রে", "কে", "তে", "ল", "টি", "ন"]), min_size=1))
def test_segment_does_not_split_bengali_clusters(engine_for, clusters):
    _, stem, suffix = engine_for("bn").segment("".join(clusters))
    assert not suffix or not unicodedata.category(suffix[0]).startswith("M")
    assert not stem.endswith("\N{BENGALI SIGN VIRAMA}")
