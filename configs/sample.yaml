# All five tasks on the bundled sample: no download, and a minute or two on a laptop.
# Tasks go from the lowest to the highest. Paths are relative to this file.

note: The sample is model-labelled, so these scores show agreement with a model, not accuracy.

tasks:
  pos:
    type: tagging
    column: xpos
    train: ../data/sample/train.conllu
    dev: ../data/sample/dev.conllu
    test: ../data/sample/test.conllu
  chunk:
    type: tagging
    train: ../data/sample/train.chunks.txt
    dev: ../data/sample/dev.chunks.txt
    test: ../data/sample/test.chunks.txt
  dependency:
    type: dependency
    train: ../data/sample/train.conllu
    dev: ../data/sample/dev.conllu
    test: ../data/sample/test.conllu
  relatedness: &pairs
    type: similarity
    column: relatedness_score
    passes: 0.5
    train: ../data/sample/train.pairs.tsv
    dev: ../data/sample/dev.pairs.tsv
    test: ../data/sample/test.pairs.tsv
  entailment:
    <<: *pairs
    type: classification
    column: entailment_judgment

training:
  epochs: 10
