"""Query the Hunspell dictionaries that a recipe names, through the system's C library."""

import ctypes
import ctypes.util
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ishara.engine.errors import IsharaError
from ishara.engine.languages.bengali.letters import compose_nukta_letters
from ishara.engine.text.boundaries import WORD

_DICTIONARY_DIRECTORY = Path("/usr/share/hunspell")


class HunspellDictionary:
    """The union of several dictionaries. It is falsy if there are none."""

    def __init__(self, names: Sequence[str]) -> None:
        """A name is a system dictionary, such as `en_US`, or an absolute path without `.dic`."""
        self._handles: list[ctypes.c_void_p] = []
        self._word_list_paths: list[Path] = []
        for name in names:
            self._load_dictionary(_DICTIONARY_DIRECTORY / name)

    def __bool__(self) -> bool:
        return bool(self._handles)

    def has_word(self, key: str) -> bool:
        # The Bengali dictionary stores the letters that NFC decomposes as single code points.
        # Hunspell accepts both names and other words in uppercase.
        word = compose_nukta_letters(key).upper().encode()
        return any(self._library.Hunspell_spell(handle, word) for handle in self._handles)

    def read_headwords(self) -> Iterator[str]:
        for path in self._word_list_paths:
            entries = path.read_text(encoding="utf-8", errors="replace").splitlines()
            yield from (match[0] for match in map(WORD.match, entries) if match)

    def _load_dictionary(self, base_path: Path) -> None:
        library_name = ctypes.util.find_library("hunspell-1.7")
        affix_path, word_list_path = Path(f"{base_path}.aff"), Path(f"{base_path}.dic")
        if not (library_name and affix_path.exists() and word_list_path.exists()):
            raise IsharaError(
                "The recipe needs Hunspell and its dictionary {name}.", name=base_path
            )
        self._library = ctypes.CDLL(library_name)
        self._library.Hunspell_create.restype = ctypes.c_void_p
        handle = self._library.Hunspell_create(os.fsencode(affix_path), os.fsencode(word_list_path))
        self._handles.append(ctypes.c_void_p(handle))
        self._word_list_paths.append(word_list_path)
