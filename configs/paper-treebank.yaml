# The paper's model on the paper's splits, for those who have the Penn Treebank. Name the folder of
# its Wall Street Journal part, converted to CoNLL-X or CoNLL-U (see docs/paper.md):
#   jmt train paper-treebank --set tasks.pos.folder=wsj --set tasks.dependency.folder=wsj

extends: paper

tasks:
  pos:
    corpus: null
    format: conllu
    sections: {train: [0, 18], dev: [19, 21], test: [22, 24]}
  dependency:
    corpus: null
    format: conllu
    sections: {train: [2, 21], dev: [22, 22], test: [23, 23]}
