"""The models that are trained on word lists, treebanks and letters instead of the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ishara.engine.errors import IsharaError
from ishara.engine.packs.pack import PackCard
from ishara.training.progress import ProgressCallback

_CORRESPONDENCE_DIRECTORY = Path(__file__).parents[1] / "recipes" / "correspondence"


def find_correspondence_file(name: str) -> Path:
    """Return the bundled text for the language code `name`, or else `name` as a path."""
    bundled_paths = {path.stem: path for path in _CORRESPONDENCE_DIRECTORY.glob("*.txt")}
    return bundled_paths.get(name, Path(name))


@dataclass(frozen=True)
class OptionalModelInputs:
    misspellings: Sequence[Path] = ()
    """TSV files of a misspelling and its correction."""
    morphology: Sequence[Path] = ()
    """For Arabic: lemma lists, treebanks and vocalized text."""
    phonetic: Sequence[Path] = ()
    """For Bengali: TSV files of a romanization and its Bengali word."""
    correspondence: Sequence[Path] = ()
    """Letters and messages, with an empty line between two of them."""

    @property
    def files(self) -> list[Path]:
        return [*self.misspellings, *self.morphology, *self.phonetic, *self.correspondence]

    def validate_files(self, card: PackCard) -> None:
        """Check the files at the start of a build, because they are not read until its end."""
        for file in self.files:
            if not file.is_file():
                raise IsharaError("{file} does not exist.", file=file)
        if self.morphology and card.script != "Arab":
            raise IsharaError(
                "The morphology models require the Arabic script, which {code} does not use.",
                code=card.code,
            )
        if self.phonetic and card.script != "Beng":
            raise IsharaError(
                "The phonetic typing model requires the Bengali script, which {code} does not use.",
                code=card.code,
            )

    def train_models(self, pack_directory: Path, report: ProgressCallback) -> None:
        """Add the morphology and transliteration models for which there are input files."""
        # The imports are deferred so that the command line can import this module without torch.
        if self.morphology:
            from ishara.training.morphology.builder import add_morphology

            add_morphology(pack_directory, self.morphology, report)
        if self.phonetic:
            from ishara.training.transliteration.builder import add_transliteration_model

            add_transliteration_model(pack_directory, self.phonetic, report)


NO_OPTIONAL_INPUTS = OptionalModelInputs()
