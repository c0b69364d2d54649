"""Estimation of the Arabic morphology models."""
