# The ladder on two frozen transformers: RoBERTa (MIT) for syntax, and a sentence encoder
# (Apache-2.0) that runs only for pairs. To keep their vectors for later runs, add
#   --set embeddings.syntax.cache=vectors.db --set embeddings.meaning.cache=vectors.db

embeddings:
  words:   {type: words, min_count: 2}
  affixes: {type: affixes}
  syntax:  {type: transformer, source: FacebookAI/roberta-base, layers: [5, 9]}
  meaning: {type: transformer, source: sentence-transformers/all-mpnet-base-v2, layers: [8, 12]}

encoder: {units: 160, input_dropout: 0.25, vertical_dropout: 0.2}

layers:   # Listed only so that the second encoder can come in halfway up.
  input:       {type: projection, inputs: [words, affixes, syntax]}
  pos:         {inputs: [input]}
  upos:        {inputs: [pos, input], labels: [pos]}
  chunk:       {inputs: [upos, input], labels: [pos, upos]}
  dependency:  {inputs: [chunk, input], labels: [pos, upos, chunk]}
  pair_input:  {type: projection, inputs: [meaning]}
  relatedness: {inputs: [dependency, pair_input]}
  entailment:  {inputs: [relatedness, pair_input]}

tasks:
  pos:        {type: tagging, corpus: ud-english-ewt, column: xpos, passes: 0.6}
  upos:       {type: tagging, corpus: ud-english-ewt, column: upos, passes: 0.4}
  chunk:      {type: tagging, corpus: conll2000, holdout: 0.05, passes: 0.6}
  dependency: {type: dependency, corpus: ud-english-ewt, arc_width: 256, hidden: [256]}
  relatedness:
    type: similarity
    corpus: sick
    label_width: 16
    <<: &gently {batch_words: 500, passes: 0.55, weight: 0.1, delta: 20}
  entailment: {type: classification, corpus: sick, labels: [relatedness], <<: *gently}

training:
  epochs: 12
  learning_rate: 0.003
  weight_decay: 0.02
  head_weight_decay: 0.02
  patience: null
