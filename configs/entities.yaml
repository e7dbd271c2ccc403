# Adds named entities on top of a trained english, which keeps its other tasks.

start_from: runs/english

tasks:
  ner:
    type: tagging
    corpus: uner-ewt
    text_column: 2
    column: 3
    comment: "# "
    label_map: {B-O: O, B-OTH: O, I-OTH: O}   # Labels that only the pre-release of train has.

training: {epochs: 8}
