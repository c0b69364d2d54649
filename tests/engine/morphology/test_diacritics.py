import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.engine.languages.arabic.letters import araby
from ishara.engine.morphology import remove_diacritics

FUZZ_ALPHABET = "".join(
    [
        *"اأبتكلمنوية ،.\n\r1aক😀ڤﻻﻛ",
        *(araby.FATHA, araby.DAMMA, araby.FATHATAN, araby.SHADDA, araby.SUKUN, araby.TATWEEL),
        *(araby.HAMZA_ABOVE, "\N{ARABIC LETTER SUPERSCRIPT ALEF}", "\N{ZERO WIDTH JOINER}"),
    ]
)


def normalize_nfc(text):
    return unicodedata.normalize("NFC", text)


@pytest.mark.parametrize(
    "expected",
    [
        "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ.",
        "إِنَّ الشَّمْسَ طَالِعَةٌ.",
        "فِي الِاقْتِصَادِ الْعَالَمِيِّ",
        "بَعْدَ الِاحْتِفَالِ بِالِانْتِخَابَاتِ",
    ],
)
def test_diacritize_restores_diacritics(morphology, expected):
    assert morphology.diacritize(remove_diacritics(expected)) == normalize_nfc(expected)


def test_existing_diacritics_are_kept_and_constrain_prediction(morphology):
    assert morphology.diacritize("قد كتب الدرس").split()[1] == "كَتَبَ"
    assert morphology.diacritize("قد كُتِب الدرس").split()[1] == "كُتِبَ"


def test_bare_shadda_gets_vowel(morphology):
    assert morphology.diacritize("علّم الولد").startswith(normalize_nfc("عَلَّمَ"))


def test_tanwin_on_alif_is_not_duplicated(morphology):
    assert morphology.diacritize("أيضاً") == "أَيْضاً"


def test_decomposed_hamza_gives_same_result(morphology):
    text = "سأل أحمد"
    decomposed_result = morphology.diacritize(unicodedata.normalize("NFD", text))
    assert normalize_nfc(decomposed_result) == morphology.diacritize(text)
    assert remove_diacritics(decomposed_result) == unicodedata.normalize("NFD", text)


@pytest.mark.parametrize("text", ["", "Hello, বাংলা 12", "https://example.org/كتاب", "گفتگو"])
def test_non_arabic_text_is_unchanged(morphology, text):
    assert morphology.diacritize(text) == remove_diacritics(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("عِل\N{ARABIC SMALL HIGH DOTLESS HEAD OF KHAH}م", "علم"),
        ("بِهِ\N{ARABIC SMALL YEH} لَهُ\N{ARABIC SMALL WAW}\N{ARABIC MADDAH ABOVE}", "به له"),
        ("هُد\N{ARABIC OPEN FATHATAN}ى\N{ARABIC SMALL HIGH THREE DOTS}", "هدى"),
        ("الم\N{ARABIC MADDAH ABOVE} قَالُوا\N{ARABIC SMALL HIGH ROUNDED ZERO}", "الم قالوا"),
        (unicodedata.normalize("NFD", "آمَنَ أَإِ café"), unicodedata.normalize("NFD", "آمن أإ café")),
    ],
)
def test_quranic_marks_are_removed_and_letters_are_kept(text, expected):
    assert remove_diacritics(text) == expected


def test_quranic_sukun_gains_no_second_diacritic(morphology):
    lam = "ل\N{ARABIC SMALL HIGH DOTLESS HEAD OF KHAH}"
    assert f"{lam}م" in morphology.diacritize(f"ع{lam}م")


@given(st.text(FUZZ_ALPHABET, max_size=40))
def test_diacritize_only_inserts_diacritics(morphology, text):
    diacritized = morphology.diacritize(text)
    assert remove_diacritics(diacritized) == remove_diacritics(text)
    remaining = iter(diacritized)
    assert all(character in remaining for character in text)


def test_lines_are_diacritized_independently(morphology):
    lines = ["كتب الطالب رسالة إلى", "المعلم في الفصل", "", "نعم " * 300] * 30
    results = {line: morphology.diacritize(line) for line in set(lines)}
    assert morphology.diacritize("\n".join(lines)).split("\n") == [results[line] for line in lines]


def test_diacritize_command_imports_neither_torch_nor_qt():
    code = (
        "import sys; from ishara.app.cli import main; main(['diacritize', '-']);"
        " print('torch' in sys.modules, 'PySide6' in sys.modules)"
    )
    process = subprocess.run([sys.executable, "-c", code], input="في".encode(), capture_output=True)
    assert process.stdout.decode().split() == ["فِي", "False", "False"]
