# Adds named entities on top of a trained english, which keeps its other tasks.

start_from: runs/english

embeddings:   # Only the new layer reads these. The old ones are held in place, and know no case.
  names:    {type: pieces, source: google-bert/bert-base-cased, width: 384}
  spelling: {type: ngrams, sizes: [3, 4], min_count: 2}

tasks:
  ner:
    type: tagging
    corpus: uner-ewt
    decoder: crf
    text_column: 2
    column: 3
    comment: "# "
    label_map: {B-O: O, B-OTH: O, I-OTH: O}   # Labels that only the pre-release of train has.

training: {epochs: 10}
