# Tags and trees for Tamil, with every setting at its default and nothing pretrained.

tasks:
  upos:       {type: tagging, corpus: ud-tamil-ttb}
  dependency: {type: dependency, corpus: ud-tamil-ttb}
