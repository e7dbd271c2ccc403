"""Does the order of composition matter? A Tree-LSTM in six orders (Yogatama et al. 2017)."""
