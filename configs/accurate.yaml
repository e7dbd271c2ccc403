# The ladder on frozen transformers: RoBERTa (MIT), and a DeBERTa and an MPNet (both Apache-2.0)
# that come tuned for entailment. To keep an encoder's vectors for later runs, give it a cache:
#   --set embeddings.syntax.cache=vectors.db

embeddings:
  words:   {type: words, min_count: 2}
  affixes: {type: affixes}
  syntax:  {type: transformer, source: FacebookAI/roberta-base, layers: [5, 9]}
  forms:   {type: transformer, source: cross-encoder/nli-deberta-v3-base, layers: [1, 5]}
  # Tags and trees need neither of these.
  meaning: {type: transformer, source: sentence-transformers/nli-mpnet-base-v2, layers: [8, 12]}
  pair:    {type: transformer, source: cross-encoder/nli-deberta-v3-base, layers: [7, 12], reads_pairs: true}

encoder: {units: 160, input_dropout: 0.25, vertical_dropout: 0.2}

layers:   # Listed only so that encoders can come in halfway up.
  input:         {type: projection, inputs: [words, affixes, syntax, forms]}
  pos:           {inputs: [input]}
  upos:          {inputs: [pos, input], labels: [pos]}
  chunk:         {inputs: [upos, input], labels: [pos, upos]}
  dependency:    {inputs: [chunk, input], labels: [pos, upos, chunk]}
  meaning_input: {type: projection, inputs: [meaning]}
  sentence:      {inputs: [dependency, meaning_input]}
  pair_input:    {type: projection, inputs: [pair]}
  relatedness:   {inputs: [sentence, pair_input]}
  entailment:    {inputs: [relatedness, pair_input]}

tasks:
  pos:        {type: tagging, corpus: ud-english-ewt, column: xpos, passes: 0.7}
  upos:       {type: tagging, corpus: ud-english-ewt, column: upos, passes: 0.5}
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
