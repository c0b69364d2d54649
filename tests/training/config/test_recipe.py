from pathlib import Path

import msgspec
import pytest

from ishara.engine import IsharaError
from ishara.training.config.overrides import apply_overrides
from ishara.training.config.recipe import Recipe, get_default_recipe, read_overrides
from ishara.training.data.locales import create_pack_card


@pytest.mark.parametrize("code", ["ar", "bn", "en"])
def test_bundled_recipe_is_read_by_language_code(code):
    recipe = apply_overrides(Recipe(), read_overrides(code))
    assert recipe.language == code and recipe.min_documents == 2
    assert recipe.get_source_config(Path("any/wikipedia.txt.xz")).licence == "CC BY-SA"


@pytest.mark.parametrize(
    ("toml", "expected_message"),
    [
        ("words = ", "Invalid value"),
        ("wrods = 5", "no setting wrods"),
        ("[network]\nwdith = 8", r"no setting network\.wdith.* width, cells"),
        ("words = 'many'", "words cannot be 'many'"),
        ("words = true", "words cannot be True"),
        ("network = 5", "network cannot be 5"),
        ("dictionaries = 'ar'", "dictionaries cannot be 'ar'"),
        ("[network]\nwidth = 33", r"network\.width cannot be 33.*multiple of 2"),
        ("[vectors]\nmethod = 'glove'", r"vectors\.method cannot be 'glove'"),
        ("[[sources]]\nweight = 0", r"sources cannot be.*>= 0\.01.*weight"),
        ("[[sources]]\nwieght = 1", "sources cannot be.*unknown field `wieght`"),
    ],
)
def test_recipe_error_names_file_and_key(toml, expected_message, tmp_path):
    (tmp_path / "recipe.toml").write_text(toml)
    with pytest.raises(
        IsharaError, match=rf"recipe\.toml is not a valid recipe.*{expected_message}"
    ):
        read_overrides(tmp_path / "recipe.toml")


def test_partial_override_keeps_other_settings_of_its_table():
    defaults = get_default_recipe(1000)
    schedule = apply_overrides(defaults, {"schedule": {"seed": 7}}).schedule
    assert schedule == msgspec.structs.replace(defaults.schedule, seed=7) != defaults.schedule


def test_default_recipes_scale_with_corpus_and_are_valid():
    recipes = [get_default_recipe(10**exponent) for exponent in range(3, 10)]
    hidden_sizes = [recipe.network.cells for recipe in recipes]
    epoch_counts = [recipe.schedule.passes for recipe in recipes]
    assert hidden_sizes == sorted(hidden_sizes) and hidden_sizes[0] < hidden_sizes[-1]
    assert epoch_counts == sorted(epoch_counts, reverse=True) and epoch_counts[-1] >= 1
    assert [apply_overrides(Recipe(), msgspec.to_builtins(recipe)) for recipe in recipes] == recipes


@pytest.mark.parametrize(
    ("requested_code", "code", "name", "script"),
    [
        ("FI", "fi", "suomi", "Latn"),
        ("tur", "tr", "Türkçe", "Latn"),
        ("ur", "ur", "اردو", "Arab"),
        ("arz", "arz", "Egyptian Arabic", "Arab"),
        ("ko", "ko", "한국어", "Hang"),
        ("sr_latn", "sr-Latn", "srpski (latinica)", "Latn"),
        ("qqq", "qqq", "qqq", "Grek"),
    ],
)
def test_language_code_determines_name_and_script(requested_code, code, name, script):
    card = create_pack_card(requested_code, "Καλή μέρα, Ishara")
    assert (card.code, card.name, card.script) == (code, name, script)
