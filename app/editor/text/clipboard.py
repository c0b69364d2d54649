"""Clipboard data. Qt's default copy loses no-break spaces and paragraph directions."""

from html import escape

from PySide6.QtCore import QMimeData

from ishara.app.editor.text.direction import resolve_paragraph_directions
from ishara.app.editor.text.positions import PARAGRAPH_SEPARATOR


def create_plain_data(raw_text: str) -> QMimeData:
    mime_data = QMimeData()
    mime_data.setText(raw_text.replace(PARAGRAPH_SEPARATOR, "\n"))
    return mime_data


def create_directional_data(raw_text: str, starts_right_to_left: bool) -> QMimeData:
    """Return plain text, plus HTML for programs that do not infer a paragraph's direction."""
    paragraphs = raw_text.split(PARAGRAPH_SEPARATOR)
    directions = resolve_paragraph_directions(paragraphs, starts_right_to_left)
    body = "".join(
        f'<p dir="{"rtl" if is_right_to_left else "ltr"}" style="margin:0;white-space:pre-wrap">'
        f"{escape(paragraph) or '<br>'}</p>"
        for paragraph, is_right_to_left in zip(paragraphs, directions, strict=True)
    )
    mime_data = create_plain_data(raw_text)
    mime_data.setHtml(f'<meta charset="utf-8">{body}')
    return mime_data
