embeddings:
  words:   {type: words, width: 64, min_count: 2}
  affixes: {type: affixes, width: 64}
  pieces:  {type: pieces, source: sentence-transformers/all-MiniLM-L6-v2, width: 256}

encoder: {units: 112}

tasks:
  pos:         {type: tagging, corpus: ud-english-ewt, column: xpos}
  upos:        {type: tagging, corpus: ud-english-ewt, column: upos, layer: pos}
  chunk:       {type: tagging, corpus: conll2000, holdout: 0.06}
  dependency:  {type: dependency, corpus: ud-english-ewt}
  relatedness: {type: similarity, corpus: sick, score_range: [1, 5], batch_words: 400}
  entailment:  {type: classification, corpus: sick, batch_words: 400}

training:
  patience: null
