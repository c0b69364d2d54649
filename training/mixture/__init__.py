"""Estimation of the mixture weights and the reranker."""
