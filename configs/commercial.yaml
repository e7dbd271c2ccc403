# Tags, trees and entities from data whose licence (CC BY-SA 4.0) allows commercial use.
# Nothing is pretrained, so no other terms come in.

tasks:
  upos:       {type: tagging, corpus: ud-english-ewt, column: upos, passes: 0.5}
  pos:        {type: tagging, corpus: ud-english-ewt, column: xpos, passes: 0.5}
  dependency: {type: dependency, corpus: ud-english-ewt}
  ner:
    type: tagging
    corpus: uner-ewt
    text_column: 2
    column: 3
    comment: "# "
    label_map: {B-O: O, B-OTH: O, I-OTH: O}
    passes: 0.5

training: {epochs: 6}
