import random

import pytest

from ishara.engine.languages.registry import get_language
from ishara.training.config.recipe import Recipe
from studies.study import Study

VERB_BY_SUBJECT = {
    "الولد": "كتب",
    "البنت": "كتبت",
    "المعلمون": "كتبوا",
    "الوزير": "زار",
    "والطالبة": "درست",
}
OBJECTS = "الدرس الرسالة كتابه كتابها المدرسة مدرستهم الدروس المكتبة"


def generate_document(rng):
    """Generate sentences whose subject determines the verb. 30% end with a random name."""
    sentences = []
    for subject in rng.choices(list(VERB_BY_SUBJECT), k=12):
        name = "".join(rng.choices("بجدرسفقكلم", k=5)) if rng.random() < 0.3 else ""
        verb = VERB_BY_SUBJECT[subject]
        sentences.append(f"{subject} {verb} {rng.choice(OBJECTS.split())} {name}.")
    return " ".join(sentences)


@pytest.fixture(scope="session")
def study():
    rng = random.Random(0)
    splits = [[generate_document(rng) for _ in range(count)] for count in (60, 3, 3)]
    return Study.from_splits(get_language("ar"), splits, Recipe(min_documents=3))
