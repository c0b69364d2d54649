"""Build a pack from the user's documents, for a language that has none."""

from collections.abc import Sequence
from pathlib import Path

from ishara.engine.errors import IsharaError
from ishara.engine.packs import catalog
from ishara.training.adaptation.config import ADAPTATION_CONFIG
from ishara.training.adaptation.deduplication import merge_near_duplicates
from ishara.training.adaptation.holdout import split_into_chunks
from ishara.training.adaptation.redaction import redact_slots
from ishara.training.progress import ProgressCallback


def build_pack(
    texts: Sequence[str], language_code: str, work_directory: Path, report: ProgressCallback
) -> Path:
    """Build a pack inside `work_directory` and return the pack's directory.

    The corpus is written to `work_directory` too, so the caller must delete it afterward.
    """
    from ishara.training.build import build
    from ishara.training.data.locales import create_pack_card

    card = create_pack_card(language_code, texts[0])
    if card.code in catalog.find_pack_directories():
        raise IsharaError("There is already a pack for the language {code}.", code=card.code)
    texts = redact_slots(merge_near_duplicates(texts), card.language)
    # With chunks as documents, `min_documents` keeps only the recurring n-grams of a long text too.
    chunk_word_count = ADAPTATION_CONFIG.pack_chunk_word_count
    chunks = (chunk for text in texts for chunk in split_into_chunks(text, chunk_word_count))
    corpus_path = work_directory / "documents.txt"
    try:
        corpus_path.write_text("\n\n".join(chunks), encoding="utf-8")
    except OSError as error:
        raise IsharaError(
            "{file} could not be saved: {reason}.", file=corpus_path, reason=error.strerror
        ) from None
    recipe_overrides = {"language": card.code, "min_documents": 2}
    return build([corpus_path], work_directory / card.code, recipe_overrides, report).directory
