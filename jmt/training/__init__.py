"""The trainer, its schedule, successive regularization and checkpoints."""
