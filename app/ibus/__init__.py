"""Ishara as an IBus input method, for every application on Linux. It imports no Qt.

component     the IBus component description, and its installation
service       the process that IBus starts: the D-Bus connection and the engine factory
engine        the `org.freedesktop.IBus.Engine` methods
key_handler   maps key events to `TypingSession` calls, and decides when to commit the preedit
keys          key events and keysyms
preedit       the preedit and the application's surrounding text, as a `TextBuffer`
lookup_table  the suggestion list
panel         the signals that the engine sends to IBus
"""
