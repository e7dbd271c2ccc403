"""The typed description of a model, its data and its training."""
