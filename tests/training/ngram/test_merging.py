import numpy as np
import pytest

from ishara.engine.models.ngram import KneserNey
from ishara.training.ngram.kneser_ney import estimate_kneser_ney
from ishara.training.ngram.merging import NgramComponent, merge_ngram_models


def estimate_component(token_ids, id_map, **options):
    arrays = estimate_kneser_ney(token_ids, np.array([0]), len(id_map), min_documents=1, **options)
    return NgramComponent(arrays, len(token_ids), id_map)


@pytest.mark.parametrize("max_ngram_count", [30, 10_000])
def test_merged_probabilities_sum_to_one(max_ngram_count):
    generator = np.random.default_rng(0)
    components = []
    for id_map in (np.array([0, 5, 4, 3, 2, -1]), np.arange(80)):
        token_ids = generator.zipf(1.6, 600).astype(np.int32) % len(id_map)
        components.append(estimate_component(token_ids, id_map, max_ngram_count=200))
    model = KneserNey(merge_ngram_models(components, 80, max_ngram_count))
    for history in generator.integers(8, size=(50, 3)).tolist():
        total = model.get_probabilities(model.get_state(history), np.arange(80)).sum()
        assert total == pytest.approx(1, abs=0.02)


def test_merge_weights_each_component_by_its_history_count():
    components = [
        estimate_component(
            np.array([1, next_id] * count, np.int32), np.arange(4), order=2, max_ngram_count=100
        )
        for next_id, count in ((2, 300), (3, 100))
    ]
    model = KneserNey(merge_ngram_models(components, 4, 100))
    assert model.get_probability([1], 2) == pytest.approx(0.75, abs=0.02)
    assert model.get_probability([1], 3) == pytest.approx(0.25, abs=0.02)
