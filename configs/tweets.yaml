# Part-of-speech tags for tweets, with every setting at its default.
tasks:
  pos: {type: tagging, corpus: twpos}
