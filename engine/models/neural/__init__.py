"""Inference for the factored LSTM, in NumPy and int8 kernels."""
