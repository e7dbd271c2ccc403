"""Words as arrays: vocabularies, batches and the model folder's manifest."""
