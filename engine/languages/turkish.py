"""Turkic case mapping, in which I and İ are different letters: `Irmak` lowercases to `ırmak`."""

from ishara.engine.languages.base import Language


class Turkish(Language):
    def to_lowercase(self, word: str) -> str:
        return super().to_lowercase(word.replace("I", "ı"))

    def to_uppercase(self, word: str) -> str:
        return word.replace("i", "İ").upper()
