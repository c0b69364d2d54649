"""The Bengali rules. `[go→goes]` marks a grammar mistake and its first fix."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "তুমি [এবং এবং→এবং] আমি যাব।",
        "[আমি আমি→আমি] ভাত খাই।",
        "সে এল [কিন্তু কিন্তু→কিন্তু] বসল না।",
        "তোমার [জন্য জন্য→জন্য] এনেছি।",
        "আমি বাড়ি [যাব।তুমি→যাব। তুমি] থাকো।",
    ],
)
def test_repeated_word_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("bn", text)


@pytest.mark.parametrize(
    "text",
    [
        "সে ধীরে ধীরে হাঁটে।",
        "বড় বড় গাছ।",
        "আমার জ্বর জ্বর লাগছে।",
        "কে কে যাবে?",
        "সে হাসতে হাসতে বলল।",
        "ডা.করিম এসেছেন।",
        "সে কিন্তু কিন্তু করছে।",
        "যে যে আসবে সে সে পাবে।",
    ],
)
def test_repeated_word_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("bn", text)


@pytest.mark.parametrize(
    "text",
    [
        "[সব ছেলেরা→সব ছেলে] খেলছে।",
        "[সকল ছাত্ররা→সকল ছাত্র] এসেছে।",
        "[অনেক মানুষেরা→অনেক মানুষ] এসেছিল।",
        "[সব বইগুলো→সব বই] দাও।",
        "[সকল শিক্ষকগণ→সকল শিক্ষক] উপস্থিত।",
        "[সব পাখিগুলোকে→সব পাখিকে] ছেড়ে দাও।",
        "[কয়েকজন ছাত্ররা→কয়েকজন ছাত্র] এল।",
        "[সকল সদস্যদের→সকল সদস্যের] নাম লেখো।",
        "[শিক্ষকগণেরা→শিক্ষকগণ] এসেছেন।",
    ],
)
def test_double_plural_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("bn", text)


@pytest.mark.parametrize(
    "text",
    [
        "সব ছেলে খেলছে, মেয়েরা পড়ছে।",
        "সব ক্যামেরা বন্ধ।",
        "সব আমরা জানি।",
        "অনেক তারা দেখা যায়।",
        "সব করা হয়েছে।",
    ],
)
def test_double_plural_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("bn", text)


@pytest.mark.parametrize(
    "text",
    [
        "আমি ভাত [খায়→খাই]।",
        "তিনি ভাত [খাই→খান]।",
        "সে স্কুলে [যাই→যায়]।",
        "তুমি কোথায় [যাচ্ছি→যাচ্ছ]?",
        "আমরা কাল বাজারে [যাবে→যাব]।",
        "আপনি কেমন [আছো→আছেন]?",
        "আমি বই [পড়ে→পড়ি]।",
        "সে বই [পড়ি→পড়ে]।",
        "তারা মাঠে [খেলি→খেলে]।",
        "আমি চিঠি [লেখে→লিখি]।",
        "তিনি গতকাল [এসেছিল→এসেছিলেন]।",
        "আমি কাজটা [করেনি→করিনি]।",
        "আমি তাকে [চেনে→চিনি] না।",
        "তুমি ভাত [খায়→খাও]।",
        "আমি গান [শুনছে→শুনছি]।",
        "সে বাড়ি [গেলাম→গেল]।",
        "আমি ভালো [আছে→আছি]।",
        "তুই কী [করছেন→করছিস]?",
        "আমি প্রতিদিন সকালে স্কুলে [যায়→যাই]",
    ],
)
def test_agreement_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("bn", text)


@pytest.mark.parametrize(
    "text",
    [
        "আমি ভাত খাই, তিনি ভাত খান।",
        "আমি জানি রহিম ভাত খায়।",
        "আমি গেলে মা কাঁদবে।",
        "তুমি এবং আমি যাব।",
        "সে কথা আগেই বলেছি।",
        "সে আমার ভাই।",
        "আমি ভাত খেয়ে স্কুলে যাই।",
        "তুমি এখানে এসো।",
        "আপনি বসুন।",
        "আমি যা বলি তাই হয়।",
        "আমি এখন ঘরে।",
        "তিনি একজন কবি।",
        "সে দিন অনেক কেঁদেছি।",
    ],
)
def test_agreement_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("bn", text)
