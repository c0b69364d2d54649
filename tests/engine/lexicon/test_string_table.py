from bisect import bisect_left

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ishara.engine.lexicon.string_table import StringIndex, StringTable

WORDS = st.text("ab'لমা\U0001e922", min_size=1, max_size=4)
BOUNDS = st.none() | st.integers(-90, 90)


def create_table(strings, head_length):
    return StringTable("".join(f"{string}\n" for string in strings).encode(), head_length)


@settings(derandomize=True)
@given(st.lists(WORDS | st.just(""), max_size=80), st.integers(0, 90), BOUNDS, BOUNDS)
def test_table_behaves_as_list(strings, head_length, start, end):
    table = create_table(strings * 3, head_length)
    strings = strings * 3
    assert list(table) == strings
    assert [table[index] for index in range(-len(strings), len(strings))] == strings * 2
    assert table[start:end] == strings[start:end]
    assert table[start:end:-2] == strings[start:end:-2]
    for index in (len(strings), -len(strings) - 1):
        with pytest.raises(IndexError):
            table[index]


@settings(derandomize=True)
@given(st.sets(WORDS, max_size=20), st.integers(0, 5), st.lists(WORDS))
def test_index_behaves_as_dictionary(stems, head_length, queries):
    words = sorted({stem + suffix for stem in stems for suffix in ("", "a", "ab", "ل", "ম")})
    head, tail = words[:head_length][::-1], words[head_length:]
    table = create_table(head + tail, head_length)
    index = StringIndex(table)
    list(index.build_incrementally())
    expected = {word: word_id for word_id, word in enumerate(head + tail)}
    assert dict(index) == expected
    for query in [*queries, *words, "", "\ud800"]:
        assert index.get(query) == expected.get(query)
        assert (query in index) == (query in expected)
        offset = bisect_left(tail, query)
        assert table.bisect_tail(query) == (len(head) + offset, [*tail, ""][offset])
