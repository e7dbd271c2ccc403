# The ten tasks of `jmt study pairs`, and a tagger like Bingel and Søgaard's: see docs/pairs.md.

embeddings:
  words: {type: words, width: 100, source: sentence-transformers/all-MiniLM-L6-v2}

encoder: {type: lstm, units: 100, input_dropout: 0.2}

tasks:
  chunks:
    <<: &tagger {type: tagging, layer: chunks, dropout: 0.1}
    corpus: conll2000
    holdout: 0.05
  # The dev file of EWT is the training data of predicates, so these two hold out their own.
  upos: {<<: *tagger, corpus: ud-english-ewt, column: upos, dev: [], holdout: 0.05}
  entities:
    <<: *tagger
    corpus: uner-ewt
    dev: []
    holdout: 0.05
    text_column: 2
    column: 3
    comment: "# "
    label_map: {B-O: O, B-OTH: O, I-OTH: O}
  predicates: {<<: *tagger, corpus: up-ewt, column: 11, label_map: {_: O}, other_label: predicate}
  tweet-pos:  {<<: *tagger, corpus: twpos, label_map: {O: pronoun}}   # O would mean no label.
  ccg:        {<<: *tagger, corpus: pmb, column: 5, comment: "#"}
  semtags:    {<<: *tagger, corpus: pmb, column: 4, comment: "#"}
  semcor:     {<<: *tagger, corpus: semcor-traits}
  # Each word that continues a multiword expression has the strength of its link.
  mwe:
    <<: &reviews {<<: *tagger, corpus: streusle, text_column: 2, holdout: 0.2}
    column: 7
    label_map: {"": O, _: strong, "~": weak}
  supersenses:
    <<: *reviews
    column: 8
    # Marks with a backtick say why a word has no supersense.
    label_map: {"": O, "??": O, "`": O, "`a": O, "`d": O, "`i": O, "`j": O, "`o": O, "`r": O}

training:
  schedule: sampled
  batch_size: 32
  learning_rate: 0.02
  delta: 0
  precision: float32
