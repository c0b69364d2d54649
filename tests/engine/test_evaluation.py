import pytest

from ishara.engine import Suggestion
from ishara.engine.evaluation import measure_keystroke_savings, split_documents
from ishara.engine.text.boundaries import get_partial_word


def create_predictor(*texts, min_prefix_length=0):
    def suggest(text_before, limit):
        typed = get_partial_word(text_before).lower()
        if len(typed) < min_prefix_length:
            return []
        return [Suggestion(text) for text in texts if text.startswith(typed)][:limit]

    return suggest


@pytest.mark.parametrize(
    ("suggest", "expected_keystroke_count"),
    [
        (create_predictor(), 14),
        (create_predictor("good"), 10),
        (create_predictor("good", min_prefix_length=2), 12),
        (create_predictor("good", "morning"), 4),
        (create_predictor("good", "good morning"), 3),
        (create_predictor("good morn"), 14),
    ],
)
def test_accepted_suggestion_costs_one_keystroke_with_space(suggest, expected_keystroke_count):
    savings = measure_keystroke_savings(suggest, ["Good morning!!"])
    assert savings.character_count - savings.saved_count == expected_keystroke_count


def test_consistent_suggestion_that_disappears_is_counted_as_withdrawn():
    def suggest(text_before, limit):
        return [] if text_before else [Suggestion("gone")]

    savings = measure_keystroke_savings(suggest, ["go"])
    assert (savings.withdrawn_count, savings.consistent_count) == (1, 1)


def test_documents_are_split_at_blank_lines():
    assert split_documents("a\nb\n\n \n\nc\n") == ["a\nb", "c"]
