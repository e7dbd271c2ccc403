# Metal's example: tags, CRF chunks and SRL predicates, as three heads on one shared BiLSTM.
# To train one alone, remove the others: --set tasks.pos=null --set tasks.chunk=null

embeddings:
  words:      {type: words, width: 128}
  characters: {type: characters, width: 32, units: 16}

layers:
  shared: {type: lstm, units: 128, inputs: [words, characters]}

tasks:
  pos:   {type: tagging, layer: shared, corpus: ud-english-ewt, column: xpos}
  chunk: {type: tagging, layer: shared, corpus: conll2000, decoder: crf}
  predicates:
    type: tagging
    layer: shared
    corpus: up-ewt
    column: 11            # A predicate's roleset, such as come.03.
    label_map: {_: O}
    other_label: B-P

training: {schedule: shards, rounds: 10, epochs: 5, delta: 0}
