import sys
from importlib import import_module

# The packages on the import path from the wizard to Babel.
IMPORTING_PACKAGES = (
    "ishara.app.wizard",
    "ishara.training.adaptation",
    "ishara.training.data.locales",
)


def test_wizard_without_training_extra_shows_install_command(driver, monkeypatch):
    driver.start_window()
    import_module("ishara.app.wizard")  # so that monkeypatch restores every module afterwards
    for name in [name for name in sys.modules if name.startswith(IMPORTING_PACKAGES)]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "babel", None)
    driver.expect_message_box("OK")
    driver.trigger_action("train")
    [message] = driver.dialog_texts
    assert "pip install" in message and "ishara[training]" in message
