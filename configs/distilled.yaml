# english, taught by accurate: the same network and the same speed, with better scores.
# Train accurate first. For more text, add --set distillation.text=FILE.

extends: english

distillation:
  teacher: runs/accurate
  corpora: [semcor-traits, wnut17]   # Only their words are used.
  passes: 0.45

tasks:   # Most of the learning is from the teacher's examples, which keep their gold labels.
  pos:         {passes: 0.15}
  upos:        {passes: 0.1}
  chunk:       {passes: 0.3}
  dependency:  {passes: 0.3}
  relatedness: {passes: 0.45}
  entailment:  {passes: 0.45}

# With so much more data, it needs less regularization.
encoder: {input_dropout: 0.15, vertical_dropout: 0.1}
training: {epochs: 26, weight_decay: 0.02, head_weight_decay: 0.02}
