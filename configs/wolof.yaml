# Tags and trees for Wolof, with every setting at its default and nothing pretrained.

tasks:
  upos:       {type: tagging, corpus: ud-wolof-wtb}
  dependency: {type: dependency, corpus: ud-wolof-wtb}
