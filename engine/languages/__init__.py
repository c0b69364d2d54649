"""Per-language rules and word lists, with one package for each bundled language.

`base` and `confusion_rules` define the defaults, each package overrides them, and `registry` maps a
language code to its package.
"""
