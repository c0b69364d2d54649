"""Password notes lose their secrets, while ordinary lists and letters keep names and wording."""

import pytest

from ishara.engine import Engine
from ishara.engine.profile import queries
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import Phrase, TrainingRecord
from ishara.training.adaptation.phrases import find_phrases
from ishara.training.adaptation.redaction import Redactor
from ishara.training.adaptation.user_corpus import UserCorpus


def redact_template(template, word):
    """Return the redacted `template`, in which `word` is the only unknown word."""
    return Redactor(lambda candidate: candidate != word).redact_document(template.format(word))


@pytest.mark.parametrize(
    "template",
    [
        "Netflix\nomar@example.com\n{}\n\nSpotify",
        "Netflix omar@example.com / {}",
        "My mother's maiden name is {}.",
        "You can use the username omar and pw {} tomorrow.",
        "Log in as admin with {} and then open the settings.",
        "The p/w for the portal is {}.",
        "The door code for the office is {}.",
        "user/pass omar/{}",
        "Bank: {}",
        "كلمة الدخول إلى الموقع هي {}.",
        "رمز الواي فاي هو {}.",
        "عبارة السر هي {}.",
        "আমার বিকাশের পিনটা হলো {}।",
        "পাসফ্রেজ\n\n{}",
        "ওয়াইফাই পাস {}",
    ],
)
@pytest.mark.parametrize("secret", ["quenzibar", "Quenzibar"])
def test_secret_in_note_is_redacted(template, secret):
    assert secret not in redact_template(template, secret)


@pytest.mark.parametrize(
    ("template", "name"),
    [
        ("Agenda\n- Call {} about the budget\n- Lunch", "Zarvik"),
        ("Name,City\n{},London\nOmar,Paris", "Zarvik"),
        ("Subject: {} project update", "Zarvik"),
        ("Write to omar@example.com\n{} is away today.", "Zarvik"),
        ("الحضور:\n- الأستاذ {} من قسم المالية", "زرقاوش"),
        ("- আজ {} সাহেবের সঙ্গে সভা", "জারভিক"),
    ],
)
def test_name_in_record_is_kept(template, name):
    assert name in redact_template(template, name)


def test_constant_salutation_after_varying_address_keeps_phrases():
    closing = "Please do not hesitate to contact me if you have any questions"
    patients = [
        ("Harold Penhaligon", "11 Mill Lane, Leeds"),
        ("Ahmed Zarrouk", "13 High Street, Bath"),
        ("Olga Brandt", "14 Park Avenue, Hull"),
    ]
    letters = [
        f"{name}\n{address}\nDear Dr Wexford,\n{name} was seen at {address} with family.\n"
        f"{closing}.\nYours sincerely,\nDr Amira Qaddoumi, Consultant Physician"
        for name, address in patients
        for _ in range(8)
    ]
    corpus = UserCorpus(["\n".join(letters)], Engine("en").scorer.lexicon, lambda *_: True)
    phrases = [phrase.text for phrase in find_phrases(corpus)]
    assert closing in phrases
    assert not any("Penhaligon" in phrase or "Mill Lane" in phrase for phrase in phrases)


def test_older_phrase_without_variants_loses_its_name_and_drug():
    text = "I reviewed Harold Penhaligon in clinic today, who takes warfarin 5 mg once daily"
    profile = Profile()
    with (
        profile.database.begin_write() as connection
    ):  # `install_trainings` would delete the phrase
        queries.install_training(connection, TrainingRecord("en", phrases=[Phrase(text, 2, 5)]), 0)
    engine = Engine("en", profile)
    contexts = ["I reviewed ", "I reviewed Ann in clinic ", "Ann in clinic today, who takes "]
    suggestions = " ".join(item.text for context in contexts for item in engine.suggest(context))
    assert "today, who takes" in suggestions
    assert "Harold" not in suggestions and "warfarin" not in suggestions
