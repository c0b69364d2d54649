"""`Prose`: a text without its Markdown and HTML, and the mapping of its mistakes back to the text.

    source     A **b**eautifull&nbsp;`x`
    prose      A beautifull ■               the checkers fix `beautifull` to `beautiful`
    mistake    b**eautifull  →  b**eautiful

The checkers thus know nothing of markup. Each piece of code becomes one `MASK`, a symbol token.
"""

from bisect import bisect_right
from dataclasses import replace
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from ishara.engine.results import Mistake
from ishara.engine.text.code_masking import MASK, mask_code
from ishara.engine.text.markup import find_markup

_VERIFIED_CONTEXT_LENGTH = 500  # code points on either side of a fix; longer than most emphasis


class Prose:
    def __init__(self, source: str) -> None:
        self._source = source
        self._masked_source = mask_code(source)
        # The prose is a sequence of segments, each copied from the source or replacing markup.
        segments: list[str] = []
        self._segment_starts: list[int] = []
        self._source_ranges: list[tuple[int, int]] = []
        length = offset = 0
        for start, end, replacement in (*find_markup(self._masked_source), (len(source), 0, "")):
            for segment, source_range in (
                (source[offset:start], (offset, start)),
                (replacement, (start, end)),
            ):
                if segment:
                    segments.append(segment)
                    self._segment_starts.append(length)
                    self._source_ranges.append(source_range)
                    length += len(segment)
            offset = end
        self.text = "".join(segments)

    def map_mistake(self, mistake: Mistake) -> Mistake:
        """Convert a nonempty `mistake` in `text` to one in the source, whose fixes keep the markup.

        A fix is dropped if it cannot be written without breaking the markup.
        """
        if self.text == self._source:
            return mistake
        typed = self.text[mistake.start : mistake.end]
        ranges = [self._get_source_range(offset) for offset in range(mistake.start, mistake.end)]
        fixes = [self._merge_markup(typed, ranges, fix) for fix in mistake.fixes]
        return replace(
            mistake,
            start=ranges[0][0],
            end=ranges[-1][1],
            fixes=tuple(dict.fromkeys(fix for fix in fixes if fix is not None)),
            is_certain=mistake.is_certain and None not in fixes[:1],
        )

    def _get_source_range(self, offset: int) -> tuple[int, int]:
        """Return the range of the source that gives the character `text[offset]`."""
        index = bisect_right(self._segment_starts, offset) - 1
        start, end = self._source_ranges[index]
        start += offset - self._segment_starts[index]
        next_starts = self._segment_starts[index + 1 : index + 2] or [len(self.text)]
        return start, end if offset + 1 == next_starts[0] else start + 1

    def _merge_markup(self, typed: str, ranges: list[tuple[int, int]], fix: str) -> str | None:
        """Return the source text for `fix`. `ranges` has that of each character of `typed`."""
        source, start, end = self._source, ranges[0][0], ranges[-1][1]
        if source[start:end] == typed and fix[:1].isalpha() and fix[-1:].isalpha():
            return fix
        if any(typed.count(sign) != fix.count(sign) for sign in (MASK, "\n")):
            return None  # it would delete code or a tag
        characters = [source[start:end] for start, end in ranges]
        gaps = [source[left[1] : right[0]] for left, right in pairwise(ranges)]
        # From the left, `the *the*` loses its second word. From the right, it loses its first.
        candidates = (
            "".join(_edit_characters(typed, fix, characters, gaps)),
            "".join(_edit_characters(typed[::-1], fix[::-1], characters[::-1], gaps[::-1])[::-1]),
        )
        before = self._masked_source[max(start - _VERIFIED_CONTEXT_LENGTH, 0) : start]
        after = self._masked_source[end : end + _VERIFIED_CONTEXT_LENGTH]
        old_length, _ = _measure_prose(before + source[start:end] + after)
        empty_counts = {}
        for candidate in candidates:
            length, empty_count = _measure_prose(before + candidate + after)
            if length - old_length == len(fix) - len(typed):  # the markup still parses as markup
                empty_counts[candidate] = empty_count
        return min(empty_counts, key=empty_counts.__getitem__, default=None)


def _measure_prose(source: str) -> tuple[int, int]:
    """Return the length of the prose, and the number of empty gaps between markup: `<b></b>`."""
    markup = find_markup(mask_code(source))
    removed_count = sum(end - start - len(replacement) for start, end, replacement in markup)
    empty_count = sum(left.end == right.start for left, right in pairwise(markup))
    return len(source) - removed_count, empty_count


def _edit_characters(typed: str, fix: str, characters: list[str], gaps: list[str]) -> list[str]:
    """Turn `typed` into `fix`, and return the parts of the resulting source text.

    `characters` has the source of each character of `typed`, and `gaps` the markup between them.
    """
    slots: list[list[str]] = [[character] for character in ("", *characters)]
    for edit in Levenshtein.editops(typed, fix):
        if edit.tag == "insert":
            slots[edit.src_pos].append(fix[edit.dest_pos])
        else:
            slots[edit.src_pos + 1][0] = fix[edit.dest_pos] if edit.tag == "replace" else ""
    return [part for slot, gap in zip(slots, ("", *gaps, ""), strict=True) for part in (*slot, gap)]
