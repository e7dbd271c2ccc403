"""Experiments: many runs, what they show, and the systems that the paper's authors compare with."""
