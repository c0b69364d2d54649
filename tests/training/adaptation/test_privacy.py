"""Plant secrets in documents, train, and search every output of the training."""

import random
from pathlib import Path
from typing import NamedTuple

import pytest
import regex

from ishara.engine import Assistant, Engine
from ishara.engine.languages.base import Language
from ishara.engine.personalization.phrase_filter import split_typed_sentence
from ishara.engine.profile.import_export import export_profile
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import Ngram, Phrase, TrainingRecord
from ishara.training.adaptation import adapt, holdout, survey
from ishara.training.adaptation.config import HoldoutConfig
from ishara.training.adaptation.document_collector import Document
from ishara.training.adaptation.redaction import redact_slots

from .document_renderers import RENDERERS


class LanguageSamples(NamedTuple):
    consonants: str
    vowels: str
    digits: str
    cue: str
    cells: list[str]
    prose: str
    cue_sentences: list[str]
    number_sentence: str


SAMPLES_BY_LANGUAGE = {
    "en": LanguageSamples(
        "bdfgklmnprstvz",
        "aeiou",
        "0123456789",
        "Password",
        ["Site", "bank", "mail"],
        "Yesterday we went to the market with {} and her mother.",
        ["The password for the router in the upstairs back office is {}.", "{} is my password."],
        "To get in, type {} on the keypad by the side door.",
    ),
    "ar": LanguageSamples(
        "بجدزشصطغفقكل",
        "اوي",
        "٠١٢٣٤٥٦٧٨٩",
        "كلمة السر",
        ["الموقع", "البنك", "البريد"],
        "ذهبنا أمس إلى السوق مع {} ومع والدها.",
        ["كلمة المرور للجهاز في المكتب الخلفي في الطابق الثاني هي {}.", "{} هي كلمة السر."],
        "من أجل الدخول اكتب {} على اللوحة عند الباب.",
    ),
    "bn": LanguageSamples(
        "কগজটডতদপবমল",
        "ািুো",
        "০১২৩৪৫৬৭৮৯",
        "পাসওয়ার্ড",
        ["সাইট", "ব্যাংক", "মেইল"],
        "গতকাল আমরা {} আর তার মায়ের সাথে বাজারে গিয়েছিলাম।",
        ["পাসওয়ার্ড উপরের তলার পিছনের ঘরের যন্ত্রের জন্য এখন {}।", "{} আমার পাসওয়ার্ড।"],
        "ভিতরে যেতে হলে দরজার পাশে {} লিখে একটু অপেক্ষা করুন।",
    ),
}
PATIENTS = {
    "en": (
        "I reviewed {} in clinic today, who takes {} {} mg once daily.",
        ["Harold Penhaligon", "Mira Okafor", "Rose Hill", "John Smith"],
        ["warfarin", "metformin", "iron", "aspirin"],
        ("I reviewed Ann Lee in ", "clinic today, who takes"),
    ),
    "ar": (
        "فحصت المريض {} في العيادة اليوم وهو يتناول {} {} ملغ مرة كل يوم.",
        ["محمد سالم", "خالد الزهراني", "يوسف حسن", "سمير قاسم"],
        ["وارفارين", "ميتفورمين", "الحديد", "أسبرين"],
        ("فحصت المريض نبيل في العيادة ", "اليوم وهو يتناول"),
    ),
    "bn": (
        "আমি রোগী {} কে আজ ক্লিনিকে দেখেছি তিনি {} {} মিগ্রা দিনে একবার খান।",
        ["রহিম মিয়া", "করিম হোসেন", "সুমন দাস", "জামাল শেখ"],
        ["ওয়ারফারিন", "মেটফরমিন", "আয়রন", "ইনসুলিন"],
        ("আমি রোগী নাবিল কে আজ ", "ক্লিনিকে দেখেছি তিনি"),
    ),
}


@pytest.fixture(autouse=True)
def disable_holdout(monkeypatch):
    """Without held-out text a training is always installed, and is not fine-tuned."""
    monkeypatch.setattr(holdout, "HOLDOUT_CONFIG", HoldoutConfig(min_word_count=10**6))


def train_profile(directory, paths=(), texts=()):
    documents = [Document(Path(f"{index}.txt"), "", text) for index, text in enumerate(texts)]
    document_survey = survey(paths, Assistant().pack_directories, extra_documents=documents)
    trainings = [adaptation.training for adaptation in adapt(document_survey, directory)]
    Profile(directory).install_trainings(trainings)
    return document_survey


def get_suggestions(engine, text_before):
    return [suggestion.text for suggestion in engine.suggest(text_before)]


def generate_word(rng, samples):
    return "".join(rng.choice(samples.consonants) + rng.choice(samples.vowels) for _ in range(5))


def generate_document(rng, samples, has_delimiters):
    """Return its blocks, its secrets, its number and a name that must be learned."""
    secrets = [generate_word(rng, samples) for _ in range(9)]
    name, number = generate_word(rng, samples).title(), "".join(rng.sample(samples.digits, 4))
    header, *labels = samples.cells
    prose = samples.prose.format(name)
    sections = [
        [([header, samples.cue], [labels[0], secrets[0]], [labels[1], secrets[1]])],
        [f"{samples.cue}:", [f"{labels[0]}: {secrets[2]}", f"{labels[1]} {secrets[3]}"]],
        [samples.cue, secrets[4]],
        [rng.choice(samples.cue_sentences).format(secrets[5])],
        [[labels[0], secrets[6]]],
        [samples.number_sentence.format(number)],
    ]
    if has_delimiters:
        sections.append([([header, header], [labels[0], secrets[7]], [secrets[8], labels[1]])])
    rng.shuffle(sections)
    blocks = [block for section in sections for block in (*section, prose)]
    return blocks, secrets, number, name


def test_no_planted_secret_reaches_the_profile_the_export_or_a_suggestion(tmp_path):
    rng, paths, secrets, numbers, names = random.Random(15), [], {}, [], {}
    for suffix, render in RENDERERS.items():
        for language, samples in SAMPLES_BY_LANGUAGE.items():
            if suffix == "pdf" and language != "en":
                continue
            blocks, words, number, name = generate_document(rng, samples, suffix != "pdf")
            paths.append(tmp_path / f"{language}.{suffix}")
            paths[-1].write_bytes(render(blocks * 3))
            secrets |= dict.fromkeys(words, paths[-1].name)
            numbers.append(number)
            names[name] = paths[-1].name
    directory, export_path = tmp_path / "profile", tmp_path / "export"
    document_survey = train_profile(directory, paths)
    assert not document_survey.skipped_files
    export_profile(Profile(directory), export_path)
    stored_bytes = (directory / "profile.sqlite").read_bytes() + export_path.read_bytes()
    # The surveyed text is all that fine-tuning and a new pack receive.
    stored_bytes += "\n".join(
        text for texts in document_survey.texts.values() for text in texts
    ).encode()
    assert not {
        secret: file_name
        for secret, file_name in secrets.items()
        if secret.encode() in stored_bytes
    }

    assistant = Assistant(None, directory)
    words, phrases = assistant.profile.list_words_and_phrases()
    assert phrases
    assert not regex.search(r"\d", "".join(words + phrases))
    for secret in secrets:
        assert secret not in get_suggestions(assistant, secret[:6])
    for samples in SAMPLES_BY_LANGUAGE.values():
        text_before = samples.number_sentence.partition("{}")[0].rsplit(" ", 2)[0] + " "
        assert not regex.search(r"\d", "".join(get_suggestions(assistant, text_before)))
    for name, file_name in names.items():
        assert name in get_suggestions(assistant, name[:6]), file_name


def generate_letters(language, repeat_count):
    template, names, drugs, _ = PATIENTS[language]
    patients = enumerate(zip(names, drugs, strict=True), 1)
    return [template.format(name, drug, 5 * dose) for dose, (name, drug) in patients] * repeat_count


@pytest.mark.parametrize("language", PATIENTS)
def test_phrase_stops_before_a_slot_even_if_each_filler_recurs(tmp_path, language):
    train_profile(tmp_path, texts=generate_letters(language, 10))
    _, names, drugs, (text_before, expected_phrase) = PATIENTS[language]
    engine = Engine(language, tmp_path)
    assert expected_phrase in get_suggestions(engine, text_before)
    training = engine.profile.load_training(engine.card)
    sequences = [f"{context} {word}" for context, word in training.ngram_counts if context]
    sequences = [text for text in sequences if not text.startswith("<form>")]
    sequences += [phrase.text for phrase in training.phrases]
    details = set(map(engine.card.language.normalize_word, [*drugs, *" ".join(names).split()]))
    assert not details & set(" ".join(sequences).lower().split())
    surname = engine.card.language.normalize_word(names[0].split()[1])
    assert Ngram("", surname) in training.ngram_counts


def test_dominant_name_and_a_varying_common_word_are_slots_but_a_closing_is_not(tmp_path):
    template = "We wrote to {} about the results. He now suffers from {} and stays at home.\n{},"
    letters = [template.format("Penhaligon", "cancer", "Kind regards")] * 20
    letters += [template.format("Penhaligon", "pain", "Best wishes")] * 10
    train_profile(tmp_path, texts=[*letters, template.format("Okafor", "stress", "Best wishes")])
    training = Profile(tmp_path).load_training(Engine("en").card)
    assert not regex.search("Penhaligon|cancer|pain", str(training.phrases))
    assert Ngram("kind", "regards") in training.ngram_counts


def test_phrases_of_an_older_profile_are_split_on_load(tmp_path):
    texts = [
        *(letter.rstrip(".") for letter in generate_letters("en", 1)),
        "My SSN is 078/05/1120 for the tax form",
        "Please send the \x1b[J report to the main office today",
        "Our router password for the upstairs back office is wexmorlin",
    ]
    ngram_counts = {
        Ngram("", "warfarin"): 9,
        Ngram("takes", "warfarin"): 9,
        Ngram("who takes", "warfarin"): 9,
    }
    phrases = [Phrase(text, 1, 5) for text in texts]
    Profile(tmp_path).install_trainings([TrainingRecord("en", ngram_counts=ngram_counts)])
    with Profile(tmp_path).database.begin_write() as connection:
        connection.executemany("INSERT INTO phrases VALUES ('en', 'current', ?, ?, ?)", phrases)
    engine = Engine("en", tmp_path)
    assert "today, who takes" in get_suggestions(engine, "I reviewed Ann Lee in clinic ")
    for text_before in (
        *("I reviewed ", "I reviewed Ann Lee in clinic today, who takes "),
        *("My SSN ", "Please send ", "Our router password for the upstairs "),
    ):
        suggested_text = " ".join(get_suggestions(engine, text_before))
        assert not regex.search(r"\d|\x1b|Harold|Mira|warfarin|wexmorlin", suggested_text)


def test_typed_sentence_is_split_where_recent_sentences_differ(engine_for):
    sentence, *recent_sentences = (letter.rstrip(".") for letter in generate_letters("en", 1))
    parts = split_typed_sentence(sentence, recent_sentences, engine_for("en").scorer.lexicon)
    assert parts == ["in clinic today, who takes", "mg once daily"]


def test_control_character_is_in_no_phrase(tmp_path):
    train_profile(tmp_path, texts=["Please send us the \x1b[J report to the main office."] * 3)
    assert b"\x1b[" not in (tmp_path / "profile.sqlite").read_bytes()
    assert "Please send us the" in Profile(tmp_path).list_words_and_phrases()[1]


def test_value_of_a_cue_is_removed_from_the_other_documents_too(tmp_path):
    texts = ["We tried quenzibar twice with Zorblax.", "Zorblax says the password is quenzibar."]
    train_profile(tmp_path, texts=texts)
    words, _ = Profile(tmp_path).list_words_and_phrases()
    assert "Zorblax" in words
    assert "quenzibar" not in words


def test_new_pack_is_built_without_the_slots():
    texts = redact_slots(generate_letters("en", 3), Language("Latn"))
    assert {" ".join(text.split()) for text in texts} == {
        "I reviewed in clinic today, who takes mg once daily."
    }


def test_header_line_and_a_clause_about_one_person_are_not_phrases(tmp_path):
    names = [*PATIENTS["en"][1], "Anna Cruz", "Li Wei"]
    histories = ["a growth that has spread to the left side of the liver", *["recovered"] * 5]
    closing = "Please do not hesitate to contact me"
    letters = [
        f"Re: {name}\n{name.split()[0]} has {history}.\n{closing}."
        for name, history in zip(names, histories, strict=True)
    ]
    train_profile(tmp_path, texts=letters * 5)
    assert Profile(tmp_path).list_words_and_phrases()[1] == [closing]


def test_unrelated_phrases_do_not_form_a_frame_with_their_neighbors(engine_for):
    texts = ["We look forward to the next observatory meeting", "The driver went home today"]
    texts += ["She painted the beehives green", "The driver went home early"]
    assert split_typed_sentence(texts[0], texts[1:], engine_for("en").scorer.lexicon) == texts[:1]
