# distilled with 600,000 more words to learn from: Reuters news, which is for research only.
# Train accurate first, and write the text to runs/news.conll with benchmarks/news_text.py.

extends: distilled

distillation:
  text: [../runs/news.conll]

tasks:
  chunk:       {passes: 0.05}   # Its gold sentences are among the teacher's. More of them overfit.
  relatedness: {passes: 0.6}
  entailment:  {passes: 0.6}

encoder: {input_dropout: 0.1, vertical_dropout: 0.05}
training: {epochs: 17}
