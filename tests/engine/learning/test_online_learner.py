import pytest

from ishara.engine import Engine


@pytest.mark.parametrize(
    ("text", "text_before", "word"),
    [
        ("We met Zorblaxian, as agreed. ", "Ask Zorb", "Zorblaxian"),
        ("زارنا الخنفشاري أمس ", "قال الخنفش", "الخنفشاري"),
        ("আজ ঝিঙ্কুপটাশ এসেছে ", "কাল ঝিঙ্কু", "ঝিঙ্কুপটাশ"),
    ],
)
def test_typed_word_is_suggested_immediately_and_after_restart(
    create_typist, text, text_before, word
):
    typist = create_typist()
    assert word not in typist.get_suggestions(text_before)
    typist.type_text(text)
    assert word in typist.get_suggestions(text_before)
    typist.assistant.finish_learning()
    assert word in create_typist().get_suggestions(text_before)


def test_private_mode_stores_no_word_even_as_context(typist):
    typist.assistant.profile.is_private = True
    typist.type_text("I saw Zorblaxian ")
    assert not typist.assistant.profile.directory.exists()
    typist.assistant.profile.is_private = False
    typist.type_text("today and left ", text_before="I saw Zorblaxian ")
    assert "today" in typist.read_stored_text()
    assert "zorblaxian" not in typist.read_stored_text()


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Use Quorvex7&plinth to get in ", "quorvex"),
        ("Use Quorvex!plinth to get in ", "quorvex"),
        ("Use Quorvex!2024 ", "quorvex"),
        ("my password is quorvex. Keep it ", "quorvex"),
        ("Password:\nquorvex\nKeep it ", "quorvex"),
        ("كلمة السر هي خنفشار. احفظها ", "خنفشار"),
        ("আমার পাসওয়ার্ড হলো ঝিঙ্কুপটাশ। মনে রেখো ", "ঝিঙ্কুপটাশ"),
        ("Please pay for all of it with 4111 1111 1111 1111 as soon as you can. ", "4111"),
        ("the key -----BEGIN RSA KEY-----\n" + "AB+/" * 300 + "\nquorvex\n", "quorvex"),
        ("Passwords:\n- bank: zintrovak\n- mail: plomquist\n", "plomquist"),
        ("bank\tquenzibar\told\n", "quenzibar"),
        ("quenzibar\told\n", "quenzibar"),
        ("wexmorlin is the password for the router. ", "wexmorlin"),
        ("كلمة السر\nزمردقان\n", "زمردقان"),
    ],
    ids=range(14),
)
def test_secret_is_never_stored(typist, text, secret):
    typist.type_text("Good morning ")
    for _ in range(3):
        typist.type_text(text)
    assert "morning" in typist.read_stored_text()
    assert secret not in typist.read_stored_text()


def test_name_in_list_item_is_learned_when_item_becomes_sentence(typist):
    typist.type_text("- ask Zorblaxian about the roof.\n- Quenzibar\n")
    assert "zorblaxian" in typist.read_stored_text()
    assert "quenzibar" not in typist.read_stored_text()


def test_repeated_sentence_continues_past_abbreviation(typist):
    for _ in range(2):
        typist.type_text("Please bring some fruit, e.g. apples or pears, to the meeting. Thanks ")
    assert "bring some fruit, e.g. apples or pears" in typist.read_stored_text()


def test_single_typo_is_not_learned(typist):
    typist.type_text("the govrenment said ")
    assert "govrenment" not in typist.read_stored_text()
    assert "govrenment" not in typist.get_suggestions("the govr")
    assert typist.get_flagged_words("the govrenment said") == ["govrenment"]


@pytest.mark.parametrize(
    ("text", "misspelling"), [("I recieve it ", "recieve"), ("ذهبت الى البيت ", "الى")]
)
def test_common_misspelling_stays_flagged_after_repeated_use(typist, text, misspelling):
    for _ in range(10):
        typist.type_text(text)
    assert typist.get_flagged_words(text) == [misspelling]
    assert misspelling not in typist.get_suggestions(
        text[: text.index(misspelling) + len(misspelling) - 1]
    )


def test_name_resembling_typo_is_learned_after_repeated_use(typist):
    text = "we asked Peoplw about it "
    assert typist.get_flagged_words(text) == ["Peoplw"]
    for _ in range(3):
        typist.type_text(text)
    assert not typist.get_flagged_words(text)
    assert "Peoplw" in typist.get_suggestions("we asked Peopl")


def test_trigram_is_stored_only_when_repeated(typist):
    typist.type_text("purple walrus dances ")
    assert "purple walrus" not in typist.read_stored_text()
    typist.type_text("purple walrus dances ")
    assert "purple walrus" in typist.read_stored_text()


def test_forgotten_word_is_deleted_and_not_learned_again(create_typist):
    typist = create_typist()
    text = "Tomorrow we shall all meet Zorblaxian at noon. Fine "
    typist.type_text(text * 3)
    typist.assistant.profile.forget_texts("ZORBLAXIAN", "tomorrow")
    typist.type_text(text * 3)
    assert "zorblaxian" not in typist.read_stored_text()
    for client in (typist, create_typist()):
        suggestions = [
            suggestion
            for text_before in (text + "Zorb", "we shall ", "See you tomo")
            for suggestion in client.get_suggestions(text_before)
        ]
        assert not {"zorblaxian", "tomorrow"} & set(" ".join(suggestions).lower().split())


def test_suggest_and_check_do_not_write_to_profile(typist, profile_directory, tmp_path):
    typist.type_text("We met Zorblaxian today ")
    stored_text = typist.read_stored_text()
    for directory in (profile_directory, tmp_path / "missing"):
        engine = Engine("en", profile=directory)
        engine.suggest("We met Quorvex and Quor")
        engine.check("We met Quorvex")
    assert typist.read_stored_text() == stored_text
    assert not (tmp_path / "missing").exists()


@pytest.mark.parametrize(
    "text", ["My password is Quorvexian. ", "Use sk-live-Quorvexian9Zx1 now. "]
)
def test_secret_is_not_suggested_from_current_document(typist, text):
    assert "Quorvexian" in typist.get_suggestions("We met Quorvexian. Ask Quorv")
    assert "Quorvexian" not in typist.get_suggestions(f"{text}Ask Quorv")
