"""Markdown and HTML are checked as prose. In expected texts, `■` is the mask."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.engine import Mistake
from ishara.engine.text.code_masking import MASK, mask_code
from ishara.engine.text.prose import Prose

MARKUP_PIECES = [
    *("*", "**", "_", "`", "```", "~~", "<b>", "</b>", "<code>", "</code>", "<p>", "<!--", "-->"),
    *('<a href="x">', "<a", ">", "[", "](x)", "]", "&amp;", "&", "\\", "\n", " ", "ab", "في", "😀"),
    *("    ", "---\n", "k: ", "."),
]
marked_texts = st.lists(st.sampled_from(MARKUP_PIECES), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("_a_ __b__ *c* ***d** e* ~~f~~ _g h_'s", "a b c d e f g h's"),
        ("**B**ig un*tru*th <i>s</i>mall و_في_", "Big untruth small و_في_"),
        ("one&nbsp;two &lt;x&#62; &#x41;&bogus;", "one\N{NO-BREAK SPACE}two <x> A■"),
        ("Run `ls` or ``a`b``.", "Run ■ or ■."),
        ('[a](b/c_(d).md "e") ![f](g.png) [h][i] j[^k]', "a f h j"),
        ("[a]: https://example.com/b", "■"),
        ("<a href='b' title=\"c > d\">e</a><br/>f", "e\nf"),
        ("<div\n  class='a'>b</div>", "■\n■b\n"),
        ("a <code>b</code> <!-- c --> <KBD>d</KBD>", "a ■ ■ ■"),
        ("<pre>\na\n\nb</pre>c", "■\n■\n\n■c"),
        ("- ```py\n  a\n  ```\nb", "■\n■\n■\nb"),
        ("````\n```\na\n````\nb\n~~~\nc", "■\n■\n■\n■\nb\n■\n■"),
        ("Use <script> here.\n\nNext", "Use ■\n\nNext"),
        ("---\ntitle: a\nTags:\n- b\n  c\n---\nD: e", "---\n■\n■\n■\n■\n---\nD: e"),
        ("+++\ntitle = 'a'\n[extra]\nb = 1\n+++\nc", "+++\n■\n■\n■\n+++\nc"),
        ("---\nkey: a\n\nNever closed", "---\n■\n\nNever closed"),
        ("Run:\n\n    mkdir a\n    Done.\n\n    A b.", "Run:\n\n■\n■\n\n    A b."),
        ("    $ ls\na\n\n    SELECT b\nc\n\n    Foo d = e", "■\na\n\n■\nc\n\n■"),
        ("Open <file> now", "Open ■ now"),
        (r"\*a\*", "*a*"),
    ],
)
def test_markup_is_removed(source, expected):
    assert Prose(source).text == expected.replace("■", MASK)


@pytest.mark.parametrize(
    "text",
    [
        "snake_case_name _private __init__",
        "x*y*z and 2 * 3 * 4",
        "a < b and c > d, 1<2 & R&D",
        "don`t and can`t",
        "Title\n~~~~~~~~\ntext",
        "[sic](as he wrote) and [note]: see below",
        "_a\n\nb_",
        "---\nA story\n---\nNote: its end",
        "a\n\n    An indented paragraph\n\n    a lowercase one.\n\n    في البيت\n\n\ta tab",
        "- a wrapped\n    line\n\n    - a nested item\n\n    1. another",
    ],
)
def test_plain_text_is_unchanged(text):
    assert Prose(text).text == text


@pytest.mark.parametrize(
    ("source", "typed", "fix", "expected"),
    [
        ("a _realy_ b", "realy", "really", "a _really_ b"),
        ("**B**eutiful", "Beutiful", "Beautiful", "**B**eautiful"),
        ("<b>k</b>at", "kat", "cat", "<b>c</b>at"),
        ("dosn&rsquo;t", "dosn’t", "doesn’t", "doesn&rsquo;t"),
        ("the *the dog*", "the the", "the", "*the dog*"),
        ("*saw the* the dog", "the the", "the", "*saw the* dog"),
        ("the [the](a.md)", "the the", "the", "[the](a.md)"),
        ("**It rained.**Then", "rained.Then", "rained. Then", "**It rained.** Then"),
        ("**k**nife", "knife", "nife", None),
    ],
)
def test_fix_keeps_the_markup(source, typed, fix, expected):
    prose = Prose(source)
    start = prose.text.index(typed)
    mistake = prose.map_mistake(Mistake(start, start + len(typed), (fix,), is_certain=True))
    fixed_texts = [source[: mistake.start] + fix + source[mistake.end :] for fix in mistake.fixes]
    assert (fixed_texts, mistake.is_certain) == (([expected], True) if expected else ([], False))


@given(marked_texts)
def test_masking_keeps_offsets_and_is_idempotent(text):
    masked_text = mask_code(text)
    assert all(new in (old, MASK) for old, new in zip(text, masked_text, strict=True))
    assert mask_code(masked_text) == masked_text


@given(marked_texts, st.sampled_from(["cd", "acb", "abb"]))
def test_fix_changes_only_its_word_in_the_prose(source, fix):
    prose = Prose(source)
    if (start := prose.text.find("ab")) >= 0 and "<" not in prose.text:
        mistake = prose.map_mistake(Mistake(start, start + 2, (fix,)))
        for source_fix in mistake.fixes:
            fixed_source = source[: mistake.start] + source_fix + source[mistake.end :]
            assert Prose(fixed_source).text == prose.text.replace("ab", fix, 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is _realy_ good.", "It is _really_ good."),
        ("<p>It is <b>realy</b> good.</p>", "<p>It is <b>really</b> good.</p>"),
        ("ذهبت <b>الى</b> البيت", "ذهبت <b>إلى</b> البيت"),
        ("It doesn;t work.", "It doesn't work."),
        ("We;ll see if it´s there.", "We'll see if it's there."),
        ("He dosn;t know.", "He doesn't know."),
        ("Run `mkdir` on realy_long_name.", None),
        ("**B**eautiful day for two&nbsp;people.", None),
        ('See <a href="/libary" title="realy">this</a> or [that](docs/libary).', None),
    ],
)
def test_engine_checks_prose(engine_for, text, expected):
    fixed_text = text
    for mistake in reversed(engine_for("ar" if "ذ" in text else "en").check(text)):
        fixed_text = fixed_text[: mistake.start] + mistake.fixes[0] + fixed_text[mistake.end :]
    assert fixed_text == (expected or text)
