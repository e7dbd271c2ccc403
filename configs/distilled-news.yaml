# distilled with 600,000 more words to learn from: Reuters news, which is for research only.
# Train accurate first, and write the text to runs/news.conll with benchmarks/news_text.py.

extends: distilled

distillation:
  text: [../runs/news.conll]

tasks:   # As often in all as in distilled, which has fewer epochs.
  relatedness: {passes: 0.3}
  entailment:  {passes: 0.3}

encoder: {input_dropout: 0.1, vertical_dropout: 0.05}
training: {epochs: 39}
