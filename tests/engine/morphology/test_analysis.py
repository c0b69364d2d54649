import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.engine.languages.registry import get_language

SENTENCE = "قالت الوزيرة إن حكومتها ستعمل مع الشركات الكبيرة لبناء مدارس جديدة."


@pytest.mark.parametrize(
    "segmented_word",
    [
        "و ب مدرست هم",
        "ل لطلاب",
        "س يكتب ها",
        "وجد",
        "وزير",
        "بيت",
        "كتاب",
        "في ها",
        "اتجاه",
        "لندن",
    ],
)
def test_segmenter_splits_clitics_but_not_stem_letters(morphology, segmented_word):
    [word] = morphology.analyse(segmented_word.replace(" ", ""))
    assert word.segments == tuple(segmented_word.split())


def test_tagger_tags_every_segment(morphology):
    assert " ".join("+".join(word.tags) for word in morphology.analyse(SENTENCE)[2:]).endswith(
        "NOUN+PRON PART+VERB ADP NOUN ADJ ADP+NOUN NOUN ADJ"
    )


def test_tagger_disambiguates_by_context(morphology):
    assert morphology.analyse("وقد كتب الطالب رسالة")[1].tags == ("VERB",)
    assert morphology.analyse("قرأت في كتب التاريخ")[2].tags == ("NOUN",)


def test_analysis_without_look_ahead_ignores_later_words(morphology):
    expected = morphology.analyse(SENTENCE, look_ahead=False)
    for count, word in enumerate(expected, 1):
        text_prefix = SENTENCE[: word.start + len(word.text)]
        assert morphology.analyse(text_prefix, look_ahead=False) == expected[:count]


@given(st.text("ابتسكلمنهويِّ ـ،.\n1aڤ", max_size=30))
def test_segments_concatenate_to_normalized_word(morphology, text):
    for word in morphology.analyse(text):
        assert text.startswith(word.text, word.start)
        assert "".join(word.segments) == get_language("ar").normalize_word(word.text)
        assert len(word.tags) == len(word.segments)
