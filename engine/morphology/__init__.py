"""Arabic root extraction, clitic segmentation, part-of-speech tagging and diacritization.

morphology = Morphology()
morphology.root("وبالمدارس")  # "درس"
morphology.analyse("وكتبها")[0].segments  # ("و", "كتب", "ها")
morphology.diacritize("ذهب الولد")  # "ذَهَبَ الْوَلَدُ"
"""

from ishara.engine.languages.arabic.diacritics import remove_diacritics
from ishara.engine.morphology.analyzer import Morphology, Word

__all__ = ["Morphology", "Word", "remove_diacritics"]
