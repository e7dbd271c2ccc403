# The five-task model of Hashimoto, Xiong, Tsuruoka and Socher (2017), on public corpora.
# docs/paper.md explains each choice, and lists where it departs from the paper.

embeddings:
  words:      {type: words, width: 100, lowercase: true, word_dropout: 0.25, initial_range: 0.5}
  characters: {type: ngrams, width: 100, sizes: [2, 3, 4], initial_range: 0.5}

# With no `layers`, the tasks form the ladder: one BiLSTM each, which reads the layer below, the
# word vectors (shortcuts) and the sum of the lower taggers' weighted label embeddings.
encoder: {type: lstm, units: 100, input_dropout: 0.4, vertical_dropout: 0.2, dropout_mask: sentence}

tasks:
  pos:
    type: tagging
    corpus: ud-english-ewt
    column: xpos
    hidden: [200]
    label_width: 100
  chunk:
    type: tagging
    corpus: conll2000
    decoder: greedy
    hidden: [200]
    label_width: 100
  dependency:
    type: dependency
    corpus: ud-english-ewt
    decoder: eisner
    arc_width: null
    distances: 0
    hidden: [400]
    batch_size: 15
  relatedness:
    type: similarity
    corpus: sick
    score_range: [1, 5]
    alignment: null
    hidden: [200]
    maxout: 4
    dropout: 0.4
    label_width: 100
  entailment:
    type: classification
    corpus: sick
    alignment: null
    hidden: [200, 200, 200]
    maxout: 4
    encoder: {input_dropout: 0.2}

training:
  epochs: 20
  patience: null
  select: dependency
  rounds: 1
  batch_size: 25
  batch_words: 5000
  optimizer: sgd
  learning_rate: 1.0
  decay: 0.3
  loss_per: example
  clip: 3
  clip_per_layer: 1
  weight_decay: 1.0e-6
  head_weight_decay: 1.0e-5
  delta: 1.0e-3
  head_delta: 1.0e-2
  averaging: 0

export: float32
