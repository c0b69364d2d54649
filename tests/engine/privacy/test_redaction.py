import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from ishara.engine.models.context import Context
from ishara.engine.privacy.redaction import ends_in_secret, find_unlearnable_spans, redact_secrets
from ishara.engine.text.boundaries import WORD

# The bars delimit the secret.
SECRETS = [
    "Log in with |Tr0ub4dor&3| today",
    "Log in with |hunter2| today",
    "Log in with |blue$horse| today",
    "Use |xKqPzmWtrLbvNa| there",
    "Use |sk_test_abcDEF123456| there",
    "Write to |mira@example.org| soon",
    "My card |4111 1111 1111 1111| expired",
    "Pay to |GB29 NWBK 6016 1331 9268 19| by Monday",
    "Call |+1 (555) 010-9999| now",
    "Passport |A1234567| expired",
    "اتصل على |٠٥٠ ١٢٣ ٤٥٦٧| غدا",
    "আমার নম্বর |০১৭১১-২৩৪৫৬৭| লিখে নাও",
    "Try |qwerty@#| first",
]
# Every word between the markers is dropped, and every other word is kept.
SCOPES = [
    "Ask Omar. ⟦My password is tulip.⟧ Come and see us.",
    "⟦The password for the router in the upstairs back office is wexmorlin.⟧ Come soon.",
    "⟦tulip is the password that Dr. Smith chose.⟧ Come soon.",
    "⟦PASSWORD: red. Green⟧\nCome and see us.",
    "⟦Password:\ntulip⟧\nCome and see us.",
    "⟦Passphrase\n\ncorrect horse battery staple⟧\n\nDear Omar,\nthanks",
    "⟦Passphrase\n\nThe quick brown fox jumps over the dog.⟧ Come and see us.",
    "⟦The password is as follows:\nthe quick brown fox jumps over the lazy dog⟧",
    "⟦The password for the router in the upstairs back\noffice of the old shop is tulip.⟧",
    "⟦I changed the password. It is now tulip.⟧ Come and see us.",
    "⟦Here is the password.\n\ntulip⟧\n\nCome and see us.",
    "⟦Passwords:\n- bank: tulip\n\n- For the mail we use rose.\n- shop: lily⟧\nCome and see us.",
    "⟦These are my passwords.\n1. tulip\n2. rose⟧\nCome and see us.",
    "⟦Passwords\nThe bank one is tulip.\nThe mail one is rose.⟧\nCome and see us.",
    "⟦Site,User,Password\nbank,omar,tulip\nmail,omar,rose,We opened this one years ago.⟧",
    "⟦| Site | Password |\n|---|---|\n| bank | tulip |\n| mail | rose |⟧\n\nCome and see us.",
    "⟦Site\tPass\tNote\nbank\ttulip\t\n\trose\tWe opened this one years ago.⟧\nCome and see us.",
    "⟦Site Password\nbank tulip\nmail rose⟧\nCome and see us.",
    '⟦"password": "tulip"⟧',
    "⟦My PIN is seven three zero five.⟧ Come soon.",
    "⟦The door code is tulip.⟧ Come soon.",
    "⟦pass: tulip⟧",
    "⟦كلمة السر هي قمر الليل.⟧ تعال غدا",
    "⟦كلمة السر\nزمردقان⟧\nتعال إلينا غدا.",
    "⟦وكلمه المرور الخاصة بي: قمر⟧",
    "⟦كَلِمَةُ السِّرِّ قمر.⟧ تعال غدا",
    "⟦كلمات السر:\n١- البنك قمر\n٢- البريد شمس⟧\nتعال إلينا غدا.",
    "⟦الموقع،كلمة المرور\nالبنك،قمر\nالبريد،شمس⟧",
    "⟦رمز البطاقة ٤٨٢١ فاحفظه⟧",
    "⟦আমার পাসওয়ার্ড হলো লাল গোলাপ।⟧ কাল এসো",
    "⟦আমার পাসও\N{BENGALI LETTER YYA}ার্ডটি গোলাপ।⟧ কাল এসো",
    "⟦পাসওয়ার্ডঃ গোলাপ⟧",
    "⟦পাসওয়ার্ডগুলো\n\n১। গোলাপ\n২। শাপলা⟧\nতুমি কাল এসো।",
    "⟦পিন ৪৮২১ দাও⟧",
    "⟦-----BEGIN PRIVATE KEY-----\nabc\nxyz\n-----END PRIVATE KEY-----⟧\nBye",
]


@pytest.mark.parametrize("case", SCOPES)
def test_cue_scope_covers_its_sentence_and_the_following_list_table_or_value(case):
    prefix, secret, suffix = regex.split("[⟦⟧]", case)
    assert WORD.findall(redact_secrets(prefix + secret + suffix)) == WORD.findall(prefix + suffix)
    assert ends_in_secret(prefix + secret + " ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bank\tzorb\tWe asked zorba about it.", ["zorb"]),
        ("zorb\t\n\tzorbo\n\tWe asked zorba about it.", ["zorb", "zorbo"]),
        ("bank,zorb", ["zorb"]),
        ("bank, zorb, old\nmail, zorbo, new", ["zorb", "zorbo"]),
        ("bank   zorb\nmail   zorbo", ["zorb", "zorbo"]),
        ("- zorb\n• my bank: zorbo.\n2. We asked zorba about it.", ["zorb", "zorbo"]),
        ("bank: zorb", ["zorb"]),
        ("We use zorb1 there.", ["zorb"]),
        ("Dear zorba,\nThanks, zorba\n\nzorba\nWell, we asked zorba, and she said: zorba", []),
    ],
)
def test_find_unlearnable_spans_returns_unknown_words_in_record_fragments(text, expected):
    spans = find_unlearnable_spans(text, lambda word: "zorb" not in word)
    assert [text[start:end] for start, end in spans] == expected


def test_ends_in_secret_covers_a_list_whose_cue_is_outside_the_scan_window():
    assert ends_in_secret("Passwords:\n" + "- bank tulip\n" * 2000)
    assert not ends_in_secret("Flowers:\n" + "- bank tulip\n" * 2000 + "We sell them.\n- rose")


@pytest.mark.parametrize(
    ("language", "document", "text_before", "word"),
    [
        ("en", "My {} is purple walrus juggles marmalade.\n\n", "My {} is ", "purple"),
        ("en", "My {} is purple walrus juggles marmalade.\n\n", "It is a purple ", "walrus"),
        ("en", "| Site | {} |\n|---|---|\n| bank | quenzibar |\n\n", "Try qu", "quenzibar"),
        ("en", "{}: quenzibar\nWe tried quenzibar twice. ", "We tried qu", "quenzibar"),
        ("en", "Site,{}\nbank,quenzibar\nWe tried quenzibar twice. ", "We tried qu", "quenzibar"),
        ("ar", "{}\nزرافة ترقص فوق القمر\n\n", "رأيت زرافة ", "ترقص"),
        ("bn", "আমার {} হলো বেগুনি জিরাফ নাচে।\n\n", "একটা বেগুনি ", "জিরাফ"),
    ],
)
def test_engine_does_not_suggest_a_secret_from_the_open_document(
    engine_for, language, document, text_before, word
):
    def is_suggested(label):
        suggestions = engine_for(language).suggest((document + text_before).replace("{}", label), 5)
        return any(word in suggestion.text for suggestion in suggestions)

    cue, other_label = {
        "en": ("passphrase", "motto"),
        "ar": ("كلمة السر", "عنوان القصة"),
        "bn": ("পাসওয়ার্ড", "গল্প"),
    }[language]
    assert is_suggested(other_label)
    assert not is_suggested(cue)


TEXT_FRAGMENTS = [
    *("password", "is", "purple", "zorb", "Come", "the", "code", "hunter2", "4821", "It"),
    *(" ", " ", " ", ". ", ":", ",", "\t", "\n", "\n- ", "\nCome and see us. "),
]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 12), st.lists(st.sampled_from(TEXT_FRAGMENTS))), max_size=8)
)
def test_masked_history_is_independent_of_the_edit_sequence(engine_for, edits):
    lexicon = engine_for("en").scorer.lexicon
    edited_context, text = Context(lexicon), ""
    for deleted_count, fragments in edits:
        text = text[: max(len(text) - deleted_count, 0)] + " ".join(fragments)
        new_context = Context(lexicon)
        edited_context.update_text(text)
        new_context.update_text(text)
        assert edited_context.history == new_context.history
        assert edited_context.is_secret("zorb") == new_context.is_secret("zorb")


@pytest.mark.parametrize("case", SECRETS)
def test_redact_secrets_replaces_a_secret_with_a_line_break(case):
    prefix, secret, suffix = case.split("|")
    assert redact_secrets(prefix + secret + suffix) == prefix + "\n" + suffix


@pytest.mark.parametrize("case", SECRETS)
def test_redact_secrets_detects_a_secret_at_the_end_of_the_text(case):
    prefix, secret, _ = case.split("|")
    assert redact_secrets(prefix + secret + " ").strip() == prefix.strip()


@pytest.mark.parametrize(
    "text",
    [
        "In the 1990s, 1,250,000 people and a 10-year-old saw COVID-19 on their iPhone.",
        "The key is to keep a secret. We discussed the secret merger today.",
        "Pass the code to McDonald's well-known counterrevolutionaries, and/or _nobody_.",
        "وصل ٢٥٠ طالبا في عام2024، وكانت كلمة السرور رمز المدينة.",
        "২০২৪সালে ১০টি গোপন কথা ছিল।",
    ],
)
def test_redact_secrets_leaves_ordinary_text_unchanged(text):
    assert redact_secrets(text) == text


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(0, 9), min_size=7, max_size=19),
    st.sampled_from("0٠۰০"),
    st.sampled_from(["", " ", "-", ".", "\N{NO-BREAK SPACE}", " – "]),
    st.integers(1, 5),
)
def test_redact_secrets_removes_long_numbers_in_any_script_and_grouping(
    digits, zero, separator, group_size
):
    number = "".join(chr(ord(zero) + digit) for digit in digits)
    groups = [number[start : start + group_size] for start in range(0, len(number), group_size)]
    assert redact_secrets(f"رقم {separator.join(groups)} ok") == "رقم \n ok"
