# The STS benchmark: similarity from 0 to 5, in a table with no header.

embeddings:
  affixes: {type: affixes}
  pieces:  {type: pieces, source: sentence-transformers/all-MiniLM-L6-v2, width: 384}

tasks:
  similarity:
    type: similarity
    corpus: stsb
    header: false
    delimiter: "\t"
    column: 5
    text_column: 6
    second_column: 7
    score_range: [0, 5]

training: {epochs: 8}
