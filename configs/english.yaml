embeddings:
  words:   {type: words, width: 64, min_count: 2}
  affixes: {type: affixes, width: 64}
  pieces:  {type: pieces, source: sentence-transformers/all-MiniLM-L6-v2, width: 384}

encoder: {units: 96, input_dropout: 0.2, vertical_dropout: 0.15}

tasks:
  pos:         {type: tagging, corpus: ud-english-ewt, column: xpos, passes: 0.5, dropout: 0.15}
  upos:        {type: tagging, corpus: ud-english-ewt, column: upos, passes: 0.5, dropout: 0.15}
  chunk:       {type: tagging, corpus: conll2000, holdout: 0.06, dropout: 0.15}
  dependency:  {type: dependency, corpus: ud-english-ewt, arc_width: 128, dropout: 0.15}
  relatedness: {type: similarity, corpus: sick, score_range: [1, 5], batch_words: 500, weight: 0.1, delta: 20, passes: 0.5}
  entailment:  {type: classification, corpus: sick, batch_words: 500, weight: 0.1, delta: 20, passes: 0.5}

training:
  patience: null
  averaging: 0.3
