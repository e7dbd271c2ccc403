"""Sentences and pairs, the files that hold them, and the catalogue of corpora."""
