# Semantic roles: a tagger finds the predicates, and a dual task labels the arguments of each.

embeddings:
  affixes:   {type: affixes}
  pieces:    {type: pieces, source: sentence-transformers/all-MiniLM-L6-v2}
  distance:  {type: distance}
  predicate: {type: predicate}

layers:
  input:      {type: projection, inputs: [affixes, pieces]}
  predicates: {inputs: [input]}
  # It sees which predicate is meant, so it runs once for each.
  roles:      {type: lstm, inputs: [predicates, distance, predicate]}

tasks:
  predicates: {type: tagging, corpus: up-ewt, column: 11, label_map: {_: O}, other_label: B-P}
  roles:      {type: dual, corpus: up-ewt, predicate_column: 11, heads_from: predicates, label_map: {V: O}}

training: {epochs: 10}
