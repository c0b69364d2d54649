from ishara.engine.spelling.checker import SpellChecker
from ishara.engine.spelling.config import SpellingConfig


def test_config_applies_only_to_its_checker(engine_for):
    engine, text = engine_for("en"), "I did not recieve it."
    checker = SpellChecker(engine.scorer, engine.user_model, SpellingConfig(max_fix_count=1))
    (mistake,) = filter(None, checker.find_mistakes(text))
    assert mistake.fixes == ("receive",)
    assert len(engine.check(text)[0].fixes) > 1
