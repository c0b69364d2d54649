"""An embeddable Qt text widget with word completion and spell checking. Start at `Editor`."""

from ishara.app.editor.accessibility.announcer import announce_text
from ishara.app.editor.editor import Editor
from ishara.app.editor.input.physical_keys import trigger_physical_shortcut
from ishara.app.editor.text.direction import resolve_paragraph_directions
from ishara.app.editor.view.fonts import create_script_font, iterate_script_runs
from ishara.app.editor_options import EditorOptions

__all__ = [
    "Editor",
    "EditorOptions",
    "announce_text",
    "create_script_font",
    "iterate_script_runs",
    "resolve_paragraph_directions",
    "trigger_physical_shortcut",
]
