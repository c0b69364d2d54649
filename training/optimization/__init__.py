"""The training loop and what it needs: optimizers, schedules, process groups and checkpoints."""
