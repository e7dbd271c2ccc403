# The tuned recipe: the paper's ladder with better parts, small and quick on a CPU.
# Whatever is not set here is the default of any config: see docs/config.md.

embeddings:
  words:   {type: words, min_count: 2}
  affixes: {type: affixes}
  # The frozen input table of a sentence encoder (Apache-2.0). The encoder itself is never run.
  pieces:  {type: pieces, source: sentence-transformers/all-MiniLM-L6-v2, width: 384}

tasks:
  pos:        {type: tagging, corpus: ud-english-ewt, column: xpos, passes: 0.7, hidden: [192]}
  upos:       {type: tagging, corpus: ud-english-ewt, column: upos, passes: 0.4}
  chunk:      {type: tagging, corpus: conll2000, holdout: 0.05}
  dependency: {type: dependency, corpus: ud-english-ewt}
  # SICK is small and narrow. A low weight and a strong pull keep it from spoiling the lower layers.
  relatedness:
    type: similarity
    corpus: sick
    label_width: 16   # Through a wide one, entailment would bend the scores to its own ends.
    <<: &gently {batch_words: 500, passes: 0.6, weight: 0.1, delta: 20}
  entailment: {type: classification, corpus: sick, <<: *gently}

training:
  epochs: 20
  patience: null
