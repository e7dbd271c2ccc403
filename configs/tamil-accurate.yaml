# Tamil on a frozen multilingual encoder.

extends: tamil

embeddings:
  affixes: {type: affixes}
  encoder: {type: transformer, source: FacebookAI/xlm-roberta-base}
