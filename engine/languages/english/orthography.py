"""English segmentation: a common prefix, the Porter stem and the remainder.

unlocking → un + lock + ing
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from rapidfuzz.distance import Prefix

from ishara.engine.languages.base import Language, Parts, combine_affixes


@cache
def _load_porter_stemmer() -> Any:
    import snowballstemmer  # slow: it imports the stemmers of all languages

    return snowballstemmer.stemmer("porter")


class English(Language):
    prefixes = combine_affixes(
        "ante anti co counter de dis em en epi ex hyper im in inter micro mis multi non out over "
        "post pre re semi sub super trans un under"
    )
    suffixes = combine_affixes("s es ed ing er ers est ly ness ment able", "'s")
    apostrophe_clitics = combine_affixes("s d m t ll re ve")
    titles = combine_affixes("capt dr lt messrs mr mrs ms mx prof sgt")
    abbreviations = combine_affixes(
        "al approx assn aug ave blvd bros ca cf ch co corp dec dept eg eq esp etc excl feb ft "
        "govt hr hrs ibid ie inc incl jr lb lbs ltd misc nov oct oz pp resp sept sq sr tbsp tsp "
        "univ viz vol vols vs yr yrs"
    )

    def get_skeleton(self, key: str) -> str:
        return key.replace("'", "")

    def get_noun_suffixes(self, key: str) -> tuple[str, ...]:
        """A final `s` may mark a plural, whose genitive is the apostrophe alone."""
        return () if key.endswith("s") or "'" in key else ("'s",)

    def generate_segmentations(self, key: str) -> Iterator[Parts]:
        for start in range(max(len(key) - 3, 1)):
            if start and key[:start] not in self.prefixes:
                continue
            word = key[start:].partition("'")[0] or key[start:]
            porter_stem = _load_porter_stemmer().stemWord(word)
            stem = word[: Prefix.similarity(word, porter_stem)] or word
            if len(stem) > 3 and stem[-1] in "eiy":  # so that `make` and `making` share a stem
                stem = stem[:-1]
            yield Parts(key[:start], stem, key[start + len(stem) :])
