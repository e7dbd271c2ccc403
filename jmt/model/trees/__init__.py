"""A shift-reduce Tree-LSTM that may learn its own order of composition (Yogatama et al. 2017)."""
