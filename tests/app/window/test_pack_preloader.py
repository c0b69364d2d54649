from ishara.app.window.pack_preloader import PackPreloader
from ishara.engine import Assistant, IsharaError


class RecordingAssistant(Assistant):
    """Its Arabic pack is damaged."""

    def __init__(self):
        super().__init__("en")
        self.requested_codes = []

    def get_engine(self, code):
        self.requested_codes.append(code)
        if code == "ar":
            raise IsharaError("{file} is damaged: install or build the pack again.", file=code)
        return super().get_engine(code)


def test_pause_loads_other_languages_and_skips_damaged_pack(driver, qtbot):
    driver.assistant_class = lambda: assistant
    assistant = RecordingAssistant()
    window = driver.start_window()
    preloader = PackPreloader(assistant, window.tabs)
    for text in ("Dear ", "Sam"):
        qtbot.keyClicks(driver.editor, text)
        assert preloader.is_running
        qtbot.waitUntil(lambda: not preloader.is_running, timeout=60_000)
    assert "bn" in assistant.requested_codes
    assert assistant.requested_codes.count("ar") == 1
    assert not list(assistant.get_engine("bn").scorer.network.build_incrementally())
    assert "damaged" not in driver.status_message
    assert driver.texts == ["Dear Sam"]
