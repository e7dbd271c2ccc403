embeddings:
  words:   {type: words, width: 64, min_count: 2}
  affixes: {type: affixes, width: 64}
  pieces:  {type: pieces, source: sentence-transformers/all-MiniLM-L6-v2, width: 256}

encoder: {units: 112}

tasks:
  pos:         {type: tagging, corpus: ud-english-ewt, column: xpos, passes: 0.5}
  upos:        {type: tagging, corpus: ud-english-ewt, column: upos, layer: pos, passes: 0.5}
  chunk:       {type: tagging, corpus: conll2000, holdout: 0.06}
  dependency:  {type: dependency, corpus: ud-english-ewt, arc_width: 128}
  relatedness: {type: similarity, corpus: sick, score_range: [1, 5], batch_words: 500, weight: 0.1, delta: 20, passes: 0.5}
  entailment:  {type: classification, corpus: sick, batch_words: 500, weight: 0.1, delta: 20, passes: 0.5}

training:
  patience: null
  averaging: 0.3
