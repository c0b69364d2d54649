import pytest

from ishara.engine.spelling.checker import SpellChecker


def suggest_words(engine, text_before):
    return [suggestion.text for suggestion in engine.suggest(text_before, 5)]


@pytest.mark.parametrize(
    ("code", "text_before", "expected"),
    [
        ("ar", "دخل في الاسل", "الإسلام"),
        ("ar", "هذا اكث", "أكثر"),
        ("ar", "ذهبت إلى المدرسه", "المدرسة"),
        ("ar", "ذهبت إلى المستسف", "المستشفى"),
        ("bn", "আমাদের জিব", "জীবন"),
        ("bn", "সে রাস্তায় দাড়িয়", "দাঁড়িয়ে"),
        ("en", "I dont", "don't"),
        ("en", "You will recie", "receive"),
        ("en", "It is very imprt", "important"),
        ("en", "The federal govwrnm", "government"),
    ],
)
def test_partial_word_with_typo_is_completed(engine_for, code, text_before, expected):
    assert expected in suggest_words(engine_for(code), text_before)


@pytest.mark.parametrize(
    ("code", "misspelling", "typed"),
    [
        ("ar", "المدرسه", "المدرس"),
        ("ar", "لابد", "لاب"),
        ("ar", "التواصلل", "التواص"),
        ("bn", "মানুস", "মানু"),
        ("en", "recieve", "rec"),
        ("en", "alot", "alo"),
        ("en", "govrenment", "govr"),
    ],
)
def test_repeated_misspelling_is_not_suggested(engine_for, code, misspelling, typed):
    assert misspelling not in suggest_words(engine_for(code), f"{misspelling} " * 5 + typed)


def test_oov_name_in_document_is_suggested(engine_for):
    assert "Vrishabhanu" in suggest_words(engine_for("en"), "We met Vrishabhanu there. Then Vri")


@pytest.mark.parametrize(
    ("code", "misspelled", "correct"),
    [
        ("ar", "الى المدرسه لاكن انشاء", "إلى مسئول علي وبمدرستهن"),
        ("bn", "কারন মানুস", "কারণ হলো ছেলেগুলোকেও"),
        ("en", "teh recieve definately", "the colour fossilising vrishabhanu"),
    ],
)
def test_common_misspellings_are_distinguished_from_words(engine_for, code, misspelled, correct):
    checker: SpellChecker = engine_for(code).spell_checker
    words = f"{misspelled} {correct}".split()
    assert list(filter(checker.is_common_misspelling, words)) == misspelled.split()
    assert list(filter(checker.is_probable_typo, words)) == misspelled.split()
