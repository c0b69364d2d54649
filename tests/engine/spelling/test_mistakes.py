"""In `MUST_FLAG`, each mistake is annotated as `[typed>intended]`. No other word may be flagged."""

import re
import unicodedata

import pytest

ANNOTATION = re.compile(r"\[(.*?)>(.*?)\]")
ZWNJ = "\N{ZERO WIDTH NON-JOINER}"

MUST_FLAG = {
    "ar": [
        "ذهبت [الى>إلى] [المدرسه>المدرسة]",
        "شبكات التواصل [الإجتماعي>الاجتماعي]",
        "هذا [سوال>سؤال] مهم عن [البيءة>البيئة]",
        "لا أريد أي [شئ>شيء] منك",
        "قال [ان>إن] الأمر سهل، وأعتقد [ان>أن] هذا صحيح",
        "شرب [مياة>مياه] النهر",
        "الرجل [الذى>الذي] دخل [المستشفي>المستشفى]",
        "الطلاب [ذهبو>ذهبوا] إلى البيت",
        "حاولت [لاكن>لكن] [هاذا>هذا] صعب",
        "[شكرن>شكراً] لك على المساعدة",
        "بعد [ضهور>ظهور] النتائج",
        "وسائل [النواصل>التواصل] الحديثة",
        "يعاني من [الماشكل>المشاكل] الصحية",
        "هذا المكان [جمييييل>جميل] للغاية",
        "[لابد>لا بد] من العمل، فنحن [لانستطيع>لا نستطيع] الانتظار",
        "هناك [الكثيرمن>الكثير من] الناس",
        "جاء الأب [و الأم>والأم] معا",
        "نتائج سلبية [و ايجابيه>وإيجابية]",
        "كتبت [ب القلم>بالقلم] على الورقة",
        "قدمنا هدية [ل المدرسة>للمدرسة] أمس",
        "حصل الفريق [علي>على] المركز الأول",
        "سأزورك غدا [انشاء الله>إن شاء الله]",
        "نلتقي قريبا [إنشاء الله>إن شاء الله]",
        "سافر اليوم [وانشالله>وإن شاء الله] يعود غدا",
        "[ماشاء الله>ما شاء الله] على هذا العمل",
        "[انا>أنا] [احتاج>أحتاج] [الى>إلى] المساعدة",
        "هناك أسباب [كثيره>كثيرة] لذلك",
        "ذَهَبْتُ إِلَى [الْمَدْرَسَهِ>الْمَدْرَسَةِ]",
        "عَادَ النَّاسُ [اِلَى>إِلَى] الْبَيْتِ",
        "فتحت Google Chrome ثم ذهبت [الى>إلى] الموقع",
        "😀 كَتَبَ الدرس 👍🏽 في [المدرسه>المدرسة]",
    ],
    "bn": [
        "আমাদের [জিবন>জীবন] খুব ছোট",
        "এখানে [ভুমিকম্প>ভূমিকম্প] হয়েছে",
        "এর [কারন>কারণ] কী",
        "অনেক [মানুস>মানুষ] এসেছে",
        "আমার সাথে [শবাই>সবাই] যাবে",
        "আমরা [গারিতে>গাড়িতে] করে যাব",
        "সে রাস্তায় [দাড়িয়ে>দাঁড়িয়ে] আছে",
        "এটা আমার [সপ্নের>স্বপ্নের] দেশ",
        "আধুনিক [বিগ্গান>বিজ্ঞান] ও প্রযুক্তি",
        "তার [সাস্থ>স্বাস্থ্য] ভালো নয়।",
        "তার [বেবহার>ব্যবহার] খুব খারাপ",
        "আমরা [শন্ধায়>সন্ধ্যায়] আসব",
        "আমি তোমাকে [দেকতে>দেখতে] চাই",
    ],
    "en": [
        "I looked [every were>everywhere] for it.",
        "It must be [some were>somewhere] in the house.",
        "I did not [recieve>receive] [teh>the] letter.",
        "It is [definately>definitely] [neccessary>necessary].",
        "We like it [alot>a lot].",
        "It was [sooooo>so] good.",
        "He hurt [him self>himself] badly.",
        "They went back to [there>their] house.",
        "She is taller [then>than] her brother.",
        "I [dont>don't] know.",
        "It’s late, and I [dont>don’t] know.",
        "[Teh>The] dog ran to [Londn>London].",
        "We went to [Londn>London] and [Amercia>America].",
        "PLEASE [RECIEVE>RECEIVE] THIS LETTER",
        "We flew to [amercia>America] last year.",
        "I like [fizix>physics].",
        "That is [enuf>enough].",
        "I [thort>thought] so.",
        "He is a [sykologist>psychologist].",
        "Cut it with [sizzers>scissors].",
        "We met Captain Smith, and the [captian>captain] smiled.",
        "The old man [wqlked>walked] home.",
    ],
}

MUST_NOT_FLAG = {
    "ar": [
        "ذهبت إلى المدرسة.",
        "كَتَبَ الْوَلَدُ الدَّرْسَ، ثُمَّ ذَهَبَ إِلَى بَيْتِهِ.",
        "جاء أيضاً وجاء أيضًا وجاء أيضا",
        "هذا كتاب جمـــيل",
        "ﺫﻫﺒﺖ ﺇﻟﻰ ﺍﻟﻤﺪﺭﺳﺔ",
        unicodedata.normalize("NFD", "سأل أحمد عن المسؤول"),
        "وزارة الشئون الاجتماعية ووزارة الشؤون الخارجية",
        "هو المسئول عن مائة موظف، وهي المسؤولة عن مئة",
        "الرئيس الأميركي والرئيس الأمريكي",
        "قال علي بن أبي طالب",
        "جاء محمد علي مع أخيه علي.",
        "يجب علي أن أذهب",
        "قرأ كتابه في بيته",
        "احتاج إلى المال فباع بيته",
        "انتظر حتى جاء أخوه",
        "تم إنشاء المدرسة، وستفتح إن شاء الله",
        "اعتنين بأطفالهن وبمدارسهن فسيشكرونهن",
        "في عام 2024 و٢٠٢٥ دفع 3.5% بـ 50 درهما",
        "راجع https://example.com/الى أو user@example.com أو #الى_الامام",
        "استخدم Python و Java، أو وGoogle",
    ],
    "bn": [
        "আমি বাংলায় গান গাই।",
        "আমি বাড়িতে যাই".replace("ড়", "\N{BENGALI LETTER RRA}"),
        f"র{ZWNJ}্যাব সদস্যরা সেখানে যান",
        "কাজটা শেষ হল, কাজটা শেষ হলো",
        "সে কাজ করেনা, সে কাজ করে না",
        "তুমি কিভাবে এতো কাজ করো",
        "২০২৪ সালে ২৫টি বই ও ১০ম সংখ্যা",
        "ছেলেগুলোকেও সঙ্গে নাও",
        "আমি Facebook ব্যবহার করি",
    ],
    "en": [
        "I study English at school.",
        "I start my career as a nurse.",
        "My favourite colour is grey, and I realise that the theatre is in the centre.",
        "My favorite color is gray, and I realize that the theater is in the center.",
        "Mum travelled with a cheque for a new tyre, and learnt the programme.",
        "The fossilising bones were digitised.",
        "I don't know, and she doesn’t know the municipality’s rules.",
        "We met Dr Okonkwo and Mrs Vrishabhanu at the café.",
        "NASA and the XKQ use an iPhone with getElementById.",
        "Run setup_tools in /usr/lcoal/bin, see notse.txt or www.exmaple.com on the 2nd.",
        "one two",
        "Their house is over there, and they're in it.",
    ],
}


def list_cases(texts_by_code):
    return [(code, text) for code, texts in texts_by_code.items() for text in texts]


@pytest.mark.parametrize(("code", "annotated_text"), list_cases(MUST_FLAG))
def test_mistakes_are_flagged_with_expected_first_fix(check_text, code, annotated_text):
    mistakes = check_text(code, ANNOTATION.sub(r"\1", annotated_text))
    assert [(typed, *fixes[:1]) for typed, fixes in mistakes] == ANNOTATION.findall(annotated_text)


@pytest.mark.parametrize(("code", "text"), list_cases(MUST_NOT_FLAG))
def test_correct_text_is_not_flagged(check_text, code, text):
    assert check_text(code, text) == []


@pytest.mark.parametrize(
    ("code", "word"), [("ar", "ظضغقثصضظ"), ("bn", "ঝঢঙঞঠঘঝঢ"), ("en", "xqzvkjwq")]
)
def test_implausible_word_is_flagged_without_fixes(check_text, code, word):
    assert check_text(code, word) == [(word, ())]


def test_fix_uses_tanwin_variant_of_document(check_text):
    assert check_text("ar", "جاء مسرعًا وقال شكرن لك")[0][1][0] == "شكرًا"


def test_fix_uses_nukta_encoding_of_document(check_text):
    composed_letter = "\N{BENGALI LETTER RRA}"
    assert (
        check_text("bn", f"বা{composed_letter}ি থেকে গারিতে করে যাব")[0][1][0]
        == f"গা{composed_letter}িতে"
    )


def test_combining_hamza_is_not_transferred_as_diacritic(check_text):
    typed = unicodedata.normalize("NFD", "الإِجتماعي")
    assert check_text("ar", f"التواصل {typed}")[0][1][0] == "الاِجتماعي"
