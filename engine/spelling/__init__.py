"""A noisy-channel spell checker. `checker` has the overview, and `config` the parameters."""
