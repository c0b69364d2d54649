"""Synthetic documents with a new word to learn and enough text to fine-tune on."""

import random
from pathlib import Path

NEW_WORD = "Zorvenna"
ENGLISH = (
    "Yesterday, Today, On Monday, Last spring, At noon, After lunch, Later",
    f"{NEW_WORD}, our gardener, my sister, the neighbour, a visitor, the baker",
    "planted, watered, counted, painted, moved, measured, trimmed",
    "seven, twelve, several, the old, some young, those tall",
    "fig trees, roses, olive trees, lemon trees, tulips, hedges",
    "by the well., near the gate., behind the mill., along the wall., beside the pond.",
)
BENGALI = (
    "আজ, গতকাল, সকালে, বিকেলে, সোমবার, রাতে",
    "আমার বোন, আমাদের মালী, একজন অতিথি, তার ভাই, ছোট ছেলেটি",
    "বাগানে, নদীর ধারে, বাড়ির পাশে, পুকুরের কাছে, মাঠে",
    "সাতটি, অনেক, কয়েকটি, দুটি, নতুন",
    "আম গাছ, গোলাপ, লেবু গাছ, ফুল, চারা",
    "লাগিয়েছে।, দেখেছে।, গুনেছে।, কিনেছে।, এনেছে।",
)


def write_documents(directory: Path, slots: tuple[str, ...]) -> Path:
    """Write documents whose sentences have one random choice from each of `slots`."""
    directory.mkdir(exist_ok=True)
    choose = random.Random(0).choice
    for number in range(8):
        lines = (" ".join(choose(slot.split(", ")) for slot in slots) for _ in range(35))
        (directory / f"{number}.txt").write_text("\n".join(lines), encoding="utf-8")
    return directory
