"""Language models, their mixture and reranker, and the `Scorer` that loads them from a pack."""
