"""Metaphor detection from attribute vectors (Bulat, Clark and Shutova 2017)."""
