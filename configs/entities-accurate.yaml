# Entities on top of english, read through a frozen transformer. They are better than with
# entities.yaml, but far slower, and the whole model runs in torch.

extends: entities

embeddings:
  names:    null
  spelling: null
  context:  {type: transformer, source: google-bert/bert-base-cased, layers: [4, 8]}

training: {epochs: 4}
