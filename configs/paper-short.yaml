# The paper's network, trained in a few minutes: the base of `jmt study paper`.
# docs/paper.md says what this changes, and why.

extends: paper

embeddings:
  # The input table of a sentence encoder (Apache-2.0) stands in for vectors from Wikipedia.
  words: {source: sentence-transformers/all-MiniLM-L6-v2, initial_range: 0.01}
  characters: {initial_range: 0.01}

tasks:
  dependency: {batch_size: null}

training:
  epochs: 5
  select: null
  batch_size: null
  batch_words: 800
  optimizer: adamw
  learning_rate: 0.005
  decay: linear
  # A step is scaled by the rate, so these pull about as hard over a pass as the paper's do.
  weight_decay: 0.001
  head_weight_decay: 0.01
  delta: 0.25
  head_delta: 2.5
