"""Only the words that stay in the field are learned."""

import pytest


@pytest.mark.parametrize(
    ("reports_text", "deleted_word", "kept_word"),
    [(True, "Zorblaxian", "Quorvex"), (False, "Vorplenak", "Zintrovak")],
)
def test_deleted_word_is_not_learned(desktop, reports_text, deleted_word, kept_word):
    field = desktop.open_field(reports_text=reports_text)
    field.type_keys(
        f"we met {deleted_word} " + "⌫" * (len(deleted_word) + 1) + f"{kept_word} today "
    )
    assert field.text == f"we met {kept_word} today "
    field.call_method("FocusOut")
    desktop.wait_until(lambda: kept_word in desktop.run_ishara("profile", "words").stdout)
    assert deleted_word not in desktop.run_ishara("profile", "words").stdout
