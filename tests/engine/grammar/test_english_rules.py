"""The English rules. `[go→goes]` marks a grammar mistake and its first fix."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "I saw [the the→the] dog.",
        "[The the→The] dog ran.",
        "We went [to to→to] the shop.",
        "It [is is→is] cold.",
        "She lives [in in→in] Paris.",
        "I like my [house house→house] a lot.",
        "[I I→I] think so.",
        "It was [a a a→a] mess.",
        "Can you [help help→help] me?",
    ],
)
def test_repeated_word_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "She had had enough.",
        "I know that that is true.",
        "It is very very cold.",
        "What it is is a mistake.",
        "I told you you were right.",
        "We flew to Bora Bora.",
        "Log in in the morning.",
        "No, no, no.",
        "I gave her her coat.",
        "She got an A a week ago.",
    ],
)
def test_repeated_word_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "It [rained.Then→rained. Then] we left.",
        "Buy [apples,pears,plums→apples, pears, plums] and milk.",
        "[Hello,how→Hello, how] are you?",
        "Is it [ready?We→ready? We] must go.",
        "We were [late.Sarah→late. Sarah] was waiting.",
        "I was [tired.I→tired. I] went to bed.",
        "It was [fun!We→fun! We] laughed.",
        "We ate [lunch.then→lunch. then] we left.",
        "Ask [Mr.Smith→Mr. Smith] about it.",
        "It was [1999.Then→1999. Then] we moved.",
        "He left (quickly[).Then→). Then] she came.",
    ],
)
def test_missing_space_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "Open notes.txt and README.md now.",
        "See example.com or bbc.co.uk for more.",
        "We use Node.js and ASP.NET here.",
        "Call Console.WriteLine or os.path.join here.",
        "It costs 1,000.50 at 10:30.",
        "Eat fruit, e.g. apples, in the U.S.A. too.",
        "name,age,city",
        "Plot the point x,y now.",
        "Open scan 2.pdf or version 3.x now.",
    ],
)
def test_missing_space_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "I boiled [a→an] egg.",
        "We saw [a→an] elephant.",
        "It is [a→an] apple.",
        "Wait [a→an] hour.",
        "He is [a→an] honest man.",
        "[A→An] old man came in.",
        "She is at [an→a] university.",
        "I read [an→a] book.",
        "It is [an→a] European city.",
        "He is [a→an] FBI agent.",
        "It was [a→an] 8 hour day.",
        "She has [a→an] umbrella.",
        "It was [a→an] unusual day.",
        "I saw [a→an] octopus.",
        "He has [an→a] big dog.",
        "We have [a→an] in-house lawyer.",
    ],
)
def test_indefinite_article_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "It is a useful one-way street and a unique idea.",
        "She is an heir with an MBA and a NASA job.",
        "It was a historic day, or an historic day.",
        "Vitamin A is good, and plan A always works.",
        "Choose a or b.",
        "It is a one-off and an unimportant one.",
        "He is a Ukrainian with an X-ray.",
        "Let a equal five.",
    ],
)
def test_indefinite_article_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "I [could of→could have] gone.",
        "You [should of→should have] told me.",
        "He [must of→must have] left early.",
        "They [wouldn't of→wouldn't have] known.",
        "She [might of→might have] seen it.",
        "We [should not of→should not have] come.",
    ],
)
def test_modal_of_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "We could of course stay.",
        "They feared the might of Rome.",
        "It was in May of that year.",
        "It is the will of the people.",
        "He did what he could of the work.",
    ],
)
def test_modal_of_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "Then [i→I] left.",
        "[i→I] think so.",
        "Tom and [i→I] are friends.",
        "Yes, [i’m→I’m] here, and [i'll→I'll] stay.",
        "So do [i→I].",
    ],
)
def test_lowercase_i_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "Use one, i.e. the first.",
        "Dot the letter i carefully.",
        "Do (i) this and (ii) that.",
        "for i in range(10):",
        "Let i be an integer.",
        "Then i",
    ],
)
def test_lowercase_i_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "I live in [london→London].",
        "I live in [america→America].",
        "See you on [monday→Monday].",
        "She speaks [french→French] and [arabic→Arabic].",
        "I met [sarah→Sarah] in [january→January].",
        "We flew to [new york→New York] at [christmas→Christmas].",
        "He moved to the [united states→United States] last year.",
        "They live in [dhaka→Dhaka], in [bangladesh→Bangladesh].",
        "Ask Mr [smith→Smith] now.",
    ],
)
def test_proper_nouns_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "We may march to the bill and polish the china.",
        "They ate turkey and were united.",
        "Open london.jpg, #london or photos/london now.",
        "It is an august body.",
    ],
)
def test_proper_nouns_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "[the→The] dog ran home.",
        "It rained. [then→Then] we left.",
        "Are you there? [we→We] are here.",
        "It was in 2010. [we→We] were young.",
        "Good.\n\n[this→This] is next.",
    ],
)
def test_sentence_start_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "Bring fruit, e.g. apples, etc. and go.",
        '"Why?" he asked.',
        "Wait... maybe not.",
        "# getting started with it.",
        "- buy some milk.",
        "1. open the door.",
        "the dog ran",
        "It was a long\nday for all of us.",
        "Dear Tom,\n\nthanks for the book.",
        "iPhones are expensive.",
        "We met at 5 p.m. and left.",
    ],
)
def test_sentence_start_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "I think [its→it's] going to rain.",
        "[Its→It's] a nice day.",
        "The dog wagged [it's→its] tail.",
        "[Their→There] is a problem.",
        "They lost [there→their] keys.",
        "I think [their→they're] going home.",
        "We went to [they're→their] house.",
        "Put it over [their→there].",
        "[Your→You're] welcome.",
        "I think [your→you're] right.",
        "Is this [you're→your] book?",
        "[Your→You're] going to love it.",
        "[Its→It's] raining today.",
        "[There→Their] dog is very big.",
    ],
)
def test_possessives_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "The dog wagged its tail, and it's happy.",
        "There is their house, and they're in it.",
        "Thanks for your going there.",
        "You're right about your car.",
        "Check your A4 paper and your to-do list.",
    ],
)
def test_possessives_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "She [go→goes] to school.",
        "He [have→has] a car.",
        "They [was→were] late.",
        "I [has→have] a dog.",
        "We [goes→go] there often.",
        "He [don't→doesn't] know.",
        "She always [walk→walks] home.",
        "It [work→works] well.",
        "You [is→are] my friend.",
        "I [likes→like] pizza.",
        "They [doesn’t→don’t] care.",
        "Yesterday he [walk→walked] home.",
        "[Do→Does] she like it?",
        "Where [is→are] you going?",
        "He [play→plays] football every day.",
        "My sister says she [want→wants] a cat.",
        "She [study→studies] hard.",
        "I [is→am] happy.",
        "He [eat→eats] apples.",
        "I think it [are→is] good.",
    ],
)
def test_agreement_rule_flags_mistakes(assert_grammar, text):
    assert_grammar("en", text)


@pytest.mark.parametrize(
    "text",
    [
        "Does she go to school?",
        "Let it go, and make it work.",
        "Tom and I are friends.",
        "Both he and she have cars.",
        "I insist that she go.",
        "If he were here, I would ask.",
        "She put it down, and he read it.",
        "The one I gave you is here.",
        "World War I is over.",
        "He found it, and she saw it.",
        "Aren't I lucky?",
        "Do it now.",
    ],
)
def test_agreement_rule_accepts_correct_text(assert_grammar, text):
    assert_grammar("en", text)
