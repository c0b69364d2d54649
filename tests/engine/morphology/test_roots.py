import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.engine import IsharaError
from ishara.engine.morphology import Morphology


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("وبالمدارس", "درس"),
        ("سيستخدمونها", "خدم"),
        ("قالوا", "قول"),  # hollow
        ("يبيعون", "بيع"),
        ("الدعوات", "دعو"),  # defective
        ("يمشون", "مشي"),
        ("اتصالات", "وصل"),  # assimilated
        ("استمرت", "مرر"),  # doubled
        ("مسؤولية", "سءل"),  # a hamza on any seat
        ("آكلون", "ءكل"),
        ("ازدهار", "زهر"),  # the pattern's ت is assimilated
        ("اضطراب", "ضرب"),
        ("يتدحرج", "دحرج"),
        ("للعبة", "لعب"),
        ("مِفْتَاحُـهُمْ", "فتح"),
        ("الاسلام", "سلم"),  # hamza omitted
        ("مكتبـــتهم", "كتب"),
    ],
)
def test_root_is_extracted(morphology, word, expected):
    assert morphology.root(word) == expected


@pytest.mark.parametrize("word", ["في", "ومنها", "الذي", "", "hello", "১২", "ست" * 500])
def test_root_is_none_for_particles_and_foreign_words(morphology, word):
    assert morphology.root(word) is None


@given(st.text("ءآأابتةدسطلمنهوىيَّ ـ", max_size=12))
def test_root_has_three_or_four_radicals(morphology, word):
    root = morphology.root(word)
    assert root is None or (len(root) in (3, 4) and not set(root) & set("اأآةى"))


def test_pack_without_root_model_raises_error():
    with pytest.raises(IsharaError, match="built without"):
        Morphology("en").root("كتاب")
