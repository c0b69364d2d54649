"""Break down the keystrokes that completion does not save, by word category.

    python tests/benchmarks/remaining_keys.py ar dev.txt

The columns are each category's fraction of all words, its keystroke savings, and its remaining
keystrokes as a fraction of all the text's code points. OOV means out of vocabulary.
"""

import argparse
from collections import Counter, defaultdict

from ishara.engine import Engine
from ishara.engine.evaluation import measure_keystroke_savings, split_documents
from ishara.engine.languages.base import Language
from ishara.engine.storage.decoding import read_text


def categorize_word(word, engine, earlier_keys):
    language, vocabulary = engine.scorer.language, engine.scorer.vocabulary
    key = language.normalize_word(word)
    if not language.matches_script(word):
        return "another script"
    if key in vocabulary.corrections:
        return "misspelled"
    if Language.to_lowercase(language, word).replace("’", "'") != key:
        return "with diacritics"
    if key not in vocabulary.ids:
        return "OOV, repeated" if key in earlier_keys else "OOV"
    tier_number = 1 + sum(vocabulary.ids[key] >= end for _, end in vocabulary.tiers)
    return f"frequency tier {tier_number}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language")
    parser.add_argument("text")
    arguments = parser.parse_args()
    engine = Engine(arguments.language)
    counts_by_category = defaultdict(Counter)
    character_count = saved_count = 0
    for document in split_documents(read_text(arguments.text)):
        savings, earlier_keys = measure_keystroke_savings(engine.suggest, [document]), set()
        character_count += savings.character_count
        saved_count += savings.saved_count
        for word, word_saved_count in savings.word_savings:
            counts = counts_by_category[categorize_word(word, engine, earlier_keys)]
            counts.update(words=1, keystrokes=len(word) + 1, saved=word_saved_count)
            earlier_keys.add(engine.scorer.language.normalize_word(word))
    totals = sum(counts_by_category.values(), Counter())
    print(f"{'':20}{'words':>8}{'saved':>8}{'typed':>8}")
    for category, counts in sorted(counts_by_category.items()):
        word_fraction = counts["words"] / totals["words"]
        saved_fraction = counts["saved"] / counts["keystrokes"]
        typed_fraction = (counts["keystrokes"] - counts["saved"]) / character_count
        print(f"{category:20}{word_fraction:8.1%}{saved_fraction:8.1%}{typed_fraction:8.1%}")
    print(f"{'punctuation and digits':36}{1 - totals['keystrokes'] / character_count:8.1%}")
    print(f"{'total':28}{saved_count / character_count:8.2%}")


if __name__ == "__main__":
    main()
