"""Light, dark and high-contrast themes. All widgets, including the editor, read the palette."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from ishara.app.i18n import tr

_Role = QPalette.ColorRole


@dataclass(frozen=True)
class Theme:
    """A color scheme and its `#rrggbb` colors."""

    scheme: Qt.ColorScheme
    base: str  # background of the editor and of input fields
    window: str  # background of windows and buttons
    text: str
    muted_text: str  # inline suggestions, placeholders and disabled controls
    border: str
    accent: str
    accent_text: str

    def create_palette(self) -> QPalette:
        palette = QPalette(QColor(self.window), QColor(self.window))
        text_roles = (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText)
        for color, roles in (
            (self.base, (_Role.Base, _Role.ToolTipBase)),
            (self.window, (_Role.AlternateBase,)),
            (self.text, text_roles),
            (self.muted_text, (_Role.PlaceholderText,)),
            (self.border, (_Role.Mid, _Role.Dark)),
            (self.accent, (_Role.Highlight, _Role.Accent, _Role.Link)),
            (self.accent_text, (_Role.HighlightedText,)),
        ):
            for role in roles:
                palette.setColor(role, QColor(color))
        for role in text_roles:
            palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(self.muted_text))
        return palette


THEMES = {
    "light": Theme(
        Qt.ColorScheme.Light,
        base="#ffffff",
        window="#f2f1ee",
        text="#1d2023",
        muted_text="#666c72",
        border="#c4c4c0",
        accent="#0b6e75",
        accent_text="#ffffff",
    ),
    "dark": Theme(
        Qt.ColorScheme.Dark,
        base="#1c1f22",
        window="#2d3136",
        text="#e7e8e6",
        muted_text="#9aa1a8",
        border="#555b62",
        accent="#5cc6cc",
        accent_text="#101416",
    ),
    "contrast": Theme(
        Qt.ColorScheme.Dark,
        base="#000000",
        window="#000000",
        text="#ffffff",
        muted_text="#6ff5a0",
        border="#ffffff",
        accent="#ffff00",
        accent_text="#000000",
    ),
}

# Fusion derives borders by darkening the window color, which makes them invisible on black.
_HIGH_CONTRAST_STYLE_SHEET = """
QPushButton, QLineEdit, QComboBox, QMenu, QTabBar::tab { border: 1px solid white; }
QPushButton, QLineEdit, QComboBox, QTabBar::tab { padding: 4px 10px; }
QPushButton:focus, QLineEdit:focus, QComboBox:focus { border: 2px solid yellow; }
QTabBar::tab:selected { border: 2px solid yellow; color: yellow; }
QMenu::item:selected, QPushButton:checked { background: yellow; color: black; }
QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked { border: 1px solid white; }
QCheckBox:focus, QRadioButton:focus { color: yellow; }
QScrollBar { background: black; border: 1px solid white; }
QScrollBar::handle { background: white; min-height: 24px; min-width: 12px; }
QScrollBar::add-line, QScrollBar::sub-line { height: 0; width: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: black; }
"""


def get_theme_labels() -> dict[str, str]:
    return {
        "system": tr("As the system"),
        "light": tr("Light"),
        "dark": tr("Dark"),
        "contrast": tr("High contrast"),
    }


def apply_theme(application: QApplication, name: str) -> None:
    """Apply `THEMES[name]`, or the system theme for any other `name`."""
    theme = THEMES.get(name)
    application.styleHints().setColorScheme(theme.scheme if theme else Qt.ColorScheme.Unknown)
    application.setStyleSheet("")
    application.setPalette(theme.create_palette() if theme else QPalette())
    if name == "contrast":
        application.setStyleSheet(_HIGH_CONTRAST_STYLE_SHEET)
