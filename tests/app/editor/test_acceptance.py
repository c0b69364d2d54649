"""Accepting a suggestion produces the text that the user intended. `|` is the caret."""

import random
import re

import pytest
from PySide6.QtWidgets import QApplication

from ishara.engine import Assistant

from .conftest import WORDS


@pytest.mark.parametrize(
    ("initial", "keys", "expected"),
    [
        # Inside a word, the rest of the word is replaced
        ("he|lo", "l<Tab>", "hello|"),
        ("he|lo", "l<F2>", "help|"),
        ("he|lo", "l<Tab>you", "hello you|"),
        ("he|lo", "l<Tab> you", "hello you|"),
        ("he|lp", "l<F2><Ctrl+Z>", "hellp|"),
        ("hel|lo", "<F9><Tab>", "hello|"),
        ("hex|lo you", "<Backspace>l<Tab>", "hello |you"),
        ("😀 he|lo😀", "l<Tab>", "😀 hello|😀"),
        ("he|lo's", "l<Tab>", "hello|'s"),
        ("الم|رسة،", "د<Tab>", "المدرسة|،"),
        ("বা|লাদেশ।", "ং<Tab>", "বাংলাদেশ|।"),
        # A suggestion that ends as the word does comes first
        ("t|ugh", "h<Tab>", "though|"),
        # In front of a word, it is replaced only if the suggestion ends with it
        ("|ough", "t<F2>", "thank you very much |ough"),
        ("|ough", "tho<F2>", "though|"),
        ("|مدرسة", "ال<Tab>", "المدرسة|"),
        ("|is", "t<F3>", "there |is"),
        ("|world", "hex<Backspace>l<Tab>", "hello |world"),
        ("big|world", " hel<Tab>", "big hello |world"),
        ("|world", "he<Tab><Ctrl+Z>l<F2>", "help |world"),
        ("|world", "he<Left><Right>l<Tab>", "hello |world"),
        ("|غدا", "الم<Tab><Ctrl+Z>د<Tab>", "المدرسة |غدا"),
        # The rest of the word keeps its diacritics
        ("الم|ِينَةُ", "د<Tab>", "المدِينَةُ|"),
        # A second suggestion is the next word, even if the first got no space
        ("(|)", "বাং<Tab><Tab>", "(বাংলা বাংলা|)"),
        ("he|lo.", "l<Tab><Tab>,", "hello the,|."),
        # A phrase does not repeat the words that follow
        ("| you all", "tha<Tab>", "thank you very much |all"),
        ("| your", "tha<Tab>", "thank you very much |your"),
        ("| عليكم", "الس<Tab>", "السلام عليكم|"),
        # A typed space merges with the automatic one
        ("|", "hel<Tab> ", "hello |"),
        ("|", "hel<Tab>  ", "hello  |"),
        ("|", "hel<Tab> ,", "hello ,|"),
        ("| you", "hel<Tab> ", "hello |you"),
        ("| you", "hel<Tab>  ", "hello  |you"),
        ("| you", "hel<Tab>to", "hello to| you"),
        ("| you", "hel<Tab> to ", "hello to |you"),
        ("| you", "hel<Tab><Tab>", "hello the |you"),
        ("| you", "hel<Tab>,", "hello,| you"),
        ("| you", "hel<Tab>, ", "hello, |you"),
        ("| you", "hel<Tab>'s", "hello's| you"),
        ("| غدا", "المد<Tab>،", "المدرسة،| غدا"),
        ("| you", "hel<Shift+F1>s ", "hellos |you"),
        ("(|)", "hel<Tab>you", "(hello you|)"),
        # A closing quote attaches, and an opening one does not
        ('"|', 'hel<Tab>"', '"hello"|'),
        ('"a" |', 'hel<Tab>"', '"a" hello "|'),
        ('"a\n|', 'hel<Tab>"', '"a\nhello "|'),
        ('5" |', 'hel<Tab>"', '5" hello "|'),
        ("'it's |", "hel<Tab>'", "'it's hello'|"),
        ("“|", "hel<Tab>”", "“hello”|"),
        ("|", "hel<Tab>“", "hello “|"),
        ("**|", "hel<Tab>**", "**hello**|"),
        ("`|", "hel<Tab>`", "`hello`|"),
        ("a_b |", "hel<Tab>_", "a_b hello _|"),
        ('قال:"|', 'المد<Tab>"', 'قال:"المدرسة"|'),
        ("«|", "المد<Tab>»", "«المدرسة»|"),
        ("”|", "المد<Tab>“", "”المدرسة“|"),
        ("‘|", "আম<Tab>’", "‘আমি’|"),
        ('"|"', "hel<Tab>", '"hello|"'),
        ('|"a"', "hel<Tab>", 'hello |"a"'),
        # An apostrophe, a dash or a slash attaches if a suffix follows
        ("|", "hel<Tab>'s ", "hello's |"),
        ("|", "hel<Tab>’s", "hello’s|"),
        ("|", "ther<Tab>'ll go", "there'll go|"),
        ("|", "hel<Tab>'so", "hello 'so|"),
        ("|", "hel<Tab>'", "hello '|"),
        ("|", "thi<Tab>' ", "this' |"),
        ("|", "thi<Tab>'a'", "this 'a'|"),
        ("|", "বাং<Tab>'র ", "বাংলা'র |"),
        ("|'s", "hel<Tab>", "hello|'s"),
        ("|", "hel<Tab>-like", "hello-like|"),
        ("|", "hel<Tab>- a", "hello - a|"),
        ("|", "hel<Tab>/bye", "hello/bye|"),
        ("|", "hel<Tab>/ a", "hello / a|"),
        ("|", "hel<Tab>\N{EM DASH}a", "hello\N{EM DASH}a|"),
        ("|-like", "hel<Tab>", "hello|-like"),
        # A combining mark cannot begin a word
        ("|", "المد<Tab>\N{ARABIC DAMMATAN}", "المدرسة\N{ARABIC DAMMATAN}|"),
        ("|", "বাং<F2>ে", "বাংলাদেশে|"),
        ("|", "বাং<Tab>ঃ", "বাংলাঃ|"),
        # A ligature key types its letters
        ("|", "س\ufefbم", "سلام|"),
    ],
)
def test_acceptance_produces_expected_text(driver, initial, keys, expected):
    assert driver.load_text(initial).type_keys(keys).marked_text == expected


@pytest.mark.parametrize("seed", range(10))
def test_acceptance_equals_typing_the_word(driver, seed):
    """This holds for any existing part of the word, and any surrounding delimiters."""
    rng = random.Random(seed)
    words = [word for word_list in WORDS.values() for word in word_list if " " not in word]
    delimiters = ["  ", '""', "''", "()", "«»", "“”", "**", " ,", " ؟", " ।"]
    for _ in range(12):
        word = rng.choice(words)
        opening, closing = (delimiter.strip() for delimiter in rng.choice(delimiters))
        text_after = rng.choice(["", " end", " نهاية", "\nend"])
        index = rng.randrange(1, len(word) - 1)
        if rng.random() < 0.5:  # one letter of the word is missing
            initial = f"so {opening}{word[:index]}|{word[index + 1 :]}{closing}{text_after}"
            keys, closing_keys = word[index], ""
        else:
            initial, keys, closing_keys = f"so |{text_after}", opening + word[: index + 1], closing
        driver.set_options(suggestions=6)
        driver.load_text(initial).type_keys(keys)
        driver.type_keys(f"<F{driver.suggestions.index(word) + 1}>{closing_keys}")
        text = driver.editor.text().replace(" \n", "\n").removesuffix(" ")
        assert text == f"so {opening}{word}{closing}{text_after}", (initial, keys)


class TestWithBundledPacks:
    @pytest.fixture
    def assistant(self, tmp_path):
        return Assistant("en", tmp_path)

    @pytest.fixture(autouse=True)
    def disable_spelling(self, driver):
        driver.set_options(spelling=False)

    def type_and_get_text(self, driver, keys):
        """Type `keys`, waiting for suggestions before each Tab."""
        first_keys, *remaining_keys = keys.split("<Tab>")
        driver.type_keys(first_keys)
        for keys_after_tab in remaining_keys:
            driver.wait_until_idle().type_keys("<Tab>" + keys_after_tab)
        return driver.editor.text()

    def test_acceptance_in_english_produces_expected_text(self, driver):
        for initial, keys, expected in [
            ("impo|tant", "r<Tab>", "important"),
            ("my com|uter", "p<Tab>", "my computer"),
            ('He said "very impo|', 'r<Tab>"', 'He said "very important"'),
            ("It is the gover|", "n<Tab>'s", "It is the government's"),
            ("It is impo| to go", "r<Tab>,", "It is important, to go"),
            ("|", "THan<Tab>", "Thank "),
        ]:
            assert self.type_and_get_text(driver.load_text(initial), keys) == expected
        text = self.type_and_get_text(driver.load_text("Eat fruit, e.g.|"), " <Tab>")
        assert text.split()[3].islower()
        text = self.type_and_get_text(driver.load_text("Hello.|"), "<Return><Tab>")
        assert text.split("\n")[1].strip()

    def test_acceptance_with_transliteration_produces_expected_text(self, driver, editor):
        editor.set_transliteration("bn")
        for initial, keys, expected in [
            ("|", '"ami<Tab>" tumi<Tab> bhalo<Tab>.', '"আমি" তুমি ভালো।'),
            ("| গাই", "ami<Tab>gan ", "আমি গান গাই"),
            ("|world", "ami<Tab>", "আমি world"),
            ("(|)", "ami<Tab>gan<Tab>", "(আমি গান)"),
        ]:
            assert self.type_and_get_text(driver.load_text(initial), keys) == expected

    @pytest.mark.parametrize(
        "removal_keys",
        ["<Backspace>" * 9, "<Ctrl+Z>", "<Ctrl+Backspace>", "<Ctrl+Shift+Left><Ctrl+X>"],
    )
    def test_learning_excludes_removed_words(self, driver, assistant, removal_keys):
        driver.load_text("😀 so ذهبت |")
        for _ in range(3):
            driver.type_keys(f"my Marvolent and Quandrix {removal_keys}")
            QApplication.processEvents()
        assistant.finish_learning()
        words = assistant.profile.list_words_and_phrases()[0]
        assert "Marvolent" in words
        assert "Quandrix" not in words

    @pytest.mark.parametrize(
        ("keys", "expected_word"),
        [("", "cat"), ("<Ctrl+Z>", "Quandrix"), ("x<Ctrl+Z><Ctrl+Z><Ctrl+Shift+Z>", "cat")],
    )
    def test_replace_ranges_keeps_learned_words_between_ranges(
        self, driver, editor, assistant, keys, expected_word
    ):
        driver.type_keys("my Quandrix and Marvolent " * 3 + "Quandrix ")
        starts = [match.start() for match in re.finditer("Quandrix", editor.text())]
        editor.text_input.replace_ranges([(start, start + 8) for start in starts], "cat")
        assert driver.marked_text == "my cat and Marvolent " * 3 + "cat |"
        assert driver.type_keys(keys).editor.text().count(expected_word) == 4
        assistant.finish_learning()
        words = assistant.profile.list_words_and_phrases()[0]
        assert "Marvolent" in words
        assert "Quandrix" not in words

    @pytest.mark.parametrize(("removal_keys", "expected_count"), [("", 1), ("<Ctrl+Z>", 0)])
    def test_undo_retracts_transliteration_selection(
        self, driver, editor, assistant, removal_keys, expected_count
    ):
        editor.set_transliteration("bn")
        driver.type_keys("pora").wait_until_idle().type_keys(f"<F2>{removal_keys}")
        assert len(assistant.profile.get_transliterations("bn", "pora")) == expected_count
