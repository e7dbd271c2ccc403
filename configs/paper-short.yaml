# The paper's network, trained in a few minutes: the base of `jmt study paper`.
# docs/paper.md says what this changes, and why.

extends: paper

embeddings:
  # The input table of a sentence encoder (Apache-2.0) stands in for vectors from Wikipedia.
  words: {source: sentence-transformers/all-MiniLM-L6-v2, initial_range: 0.01}
  characters: {initial_range: 0.01}

tasks:
  dependency: {batch_size: null}
  relatedness: {delta: 20}
  entailment: {delta: 20}

training:
  epochs: 5
  rounds: 4   # So it climbs the ladder 20 times, as paper does.
  select: null
  batch_size: null
  batch_words: 800
  optimizer: adamw
  learning_rate: 0.005
  decay: linear
  weight_decay: 0.001
  head_weight_decay: 0.01
  # Adam moves a weight at full speed however small its gradient, so each δ is that of english.
  delta: 1
  head_delta: 10
