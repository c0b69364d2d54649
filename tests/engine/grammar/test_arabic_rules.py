"""The Arabic rules. `[go→goes]` marks a grammar mistake and its first fix."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "جلست [في في→في] البيت",
        "ذهبت [إلى إلى→إلى] السوق.",
        "خرج [من من→من] البيت.",
        "قرأت [الكتاب الكتاب→الكتاب] أمس.",
        "[ذهب ذهب→ذهب] الولد إلى المدرسة.",
    ],
)
def test_repeated_word_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "مشى رويدا رويدا.",
        "هذا جميل جدا جدا.",
        "دخلوا واحدا واحدا.",
        "مَن مِن الطلاب نجح؟",
        "لم لم تأت أمس؟",
    ],
)
def test_repeated_word_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "كيف حالك[?→؟]",
        "اشتريت تفاحا[,→،] وموزا[;→؛] ثم عدت.",
        "نعم[,→، ]سأحضر غدا.",
        "[وصلنا.ثم→وصلنا. ثم] جلسنا.",
        "جاء [أحمد،وذهب→أحمد، وذهب] علي.",
    ],
)
def test_punctuation_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "السعر 1,000 ريال.",
        "Is the word كتاب, or book, right?",
        "قال د.محمد ذلك.",
        "شكرا ;) يا صديقي",
    ],
)
def test_punctuation_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "[هذه→هذا] القرار مهم",
        "[هذا→هذه] المدرسة كبيرة",
        "أحب [هذا→هذه] المدينة كثيرا.",
        "قرأت [تلك→ذلك] الكتاب أمس.",
        "في [ذلك→تلك] الليلة نمت مبكرا.",
        "[هذا→هذه] الشمس حارة.",
        "اشتريت [هذا→هذه] الكتب.",
        "[هذا→هذه] سيارة جميلة.",
        "[هذه→هذا] كتاب مفيد.",
        "مررت [بهذه→بهذا] الرجل.",
        "[هذه→هذا] الولد ذكي",
        "[هذا→هذه] البنت ذكية",
        "[هذه→هذا] القلم جديد",
        "[هذان→هاتان] الطالبتان مجتهدتان.",
        "[هَذِهِ→هَذا] الكِتَابُ مُفِيدٌ",
    ],
)
def test_demonstrative_gender_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "هذه الكتب مفيدة، وهذه الأرض واسعة.",
        "هذا الخليفة عادل.",
        "بما في ذلك المدرسة والجامعة.",
        "هذا نتيجة الإهمال.",
        "وكذلك الحكومة.",
    ],
)
def test_demonstrative_gender_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "اشتريت السيارة [الجديد→الجديدة] أمس.",
        "ذهبت إلى المدرسة [الكبير→الكبيرة].",
        "هذه مدينة [جميل→جميلة].",
        "قرأت الكتاب [الجديدة→الجديد].",
        "يسكن في بيت [كبيرة→كبير].",
        "البنت [جميل→جميلة]",
        "الطالبة [مجتهد→مجتهدة] جدا.",
        "الولد [الصغيرة→الصغير] يلعب.",
        "قرأت كتابا [مفيدة→مفيدا].",
        "عندي سيارة [أحمر→حمراء].",
        "أحب اللغة [العربي→العربية] كثيرا.",
        "رأيت رجلا [طويلة→طويلا].",
        "هي طالبة [ذكي→ذكية].",
        "هو رجل [كريمة→كريم].",
        "الجو [جميلة→جميل] اليوم.",
    ],
)
def test_adjective_gender_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "وصل مدير المدرسة الجديد.",
        "رأيت سيارة المدير الجديدة.",
        "قرأت الكتب الجديدة.",
        "شكرت المعلمة الطالب.",
        "في المدرسة الكثير من الطلاب.",
        "جاء الطلبة الجدد.",
    ],
)
def test_adjective_gender_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "لم [يأتي→يأت] أحد",
        "لم [يكون→يكن] هناك أحد.",
        "ولم [يستطيع→يستطع] النوم.",
        "لم [أرى→أر] شيئا.",
        "لم [يقول→يقل] الحقيقة.",
        "لم [ينام→ينم] الطفل.",
        "لم [يدعو→يدع] أحدا.",
        "لم [تنتهي→تنته] الحرب.",
        "لم [ينسى→ينس] وعده.",
        "لم [يعطيه→يعطه] المال.",
        "لم [يجيب→يجب] عن السؤال.",
        "لم [يمشي→يمش] الولد.",
        "لم [يَأْتِي→يَأْتِ] أحد",
    ],
)
def test_jussive_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "لم يأت أحد، ولم يكن هناك.",
        "لم يغير رأيه ولم يحاول.",
        "أنت لم تكتبي الدرس ولم تأتي.",
        "لِمَ تقول هذا؟",
        "لم يتطور ولم يصور شيئا.",
        "لم يكتبوه ولم يعجبني.",
    ],
)
def test_jussive_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "لن [يذهبون→يذهبوا] غدا",
        "لم [يكتبون→يكتبوا] الدرس.",
        "يجب أن [تدرسون→تدرسوا] جيدا.",
        "لن [تذهبين→تذهبي] معنا.",
        "لم [يحضران→يحضرا] الاجتماع.",
        "جاؤوا كي [يتعلمون→يتعلموا].",
        "لن [يفهمونه→يفهموه] أبدا.",
        "ذهبوا [ليلعبون→ليلعبوا] الكرة.",
        "سوف [يذهبوا→يذهبون] غدا.",
        "الطلاب [يلعبوا→يلعبون] في الساحة.",
        "لن [يكونون→يكونوا] هناك.",
        "لم [يأتون→يأتوا] أمس.",
    ],
)
def test_five_verbs_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "لن يكون هناك، ولن يتعاون معنا.",
        "أعلم أن تأمين البيت مهم.",
        "هم يذهبون ولن يعودوا.",
        "لم تتبين الحقيقة ولن تستعين بأحد.",
    ],
)
def test_five_verbs_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "سلمت على [المعلمون→المعلمين].",
        "تحدثت مع [المهندسون→المهندسين] أمس.",
        "هذه هدية [للفائزون→للفائزين].",
        "طلبت من [معلمو→معلمي] المدرسة ذلك.",
        "ذهبت إلى [الموظفون→الموظفين] في المكتب.",
        "مررت [بالطالبان→بالطالبين] أمس.",
    ],
)
def test_sound_plural_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("ar", text)


@pytest.mark.parametrize(
    "text",
    [
        "جاء المعلمون.",
        "في القانون وفي الزيتون وعن الفنون.",
        "أحب من يعملون بجد.",
        "من المسؤولون عن هذا؟",
        "وقف في الميدان مع سلمان في رمضان.",
    ],
)
def test_sound_plural_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("ar", text)
