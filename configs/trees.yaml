# A shift-reduce Tree-LSTM on SICK relatedness (Yogatama et al. 2017): see docs/trees.md.
# `jmt study trees` trains this in each order of composition.

embeddings:
  pieces: {type: pieces, source: sentence-transformers/all-MiniLM-L6-v2, width: 384}

encoder:
  type: projection   # The leaves see one word each, so that all context comes from the tree.
  units: 50          # Leaves, nodes and the sentence vector are 100 wide.
  input_dropout: 0.2
  tree: {order: latent}

tasks:
  relatedness:
    type: similarity
    corpus: sick
    alignment: null  # The head compares the two sentence vectors, and sees no words.
    hidden: [200]
    dropout: 0

training:
  epochs: 12
  patience: null
  precision: float32
