# english in a minute or two: still all six tasks, with most of the time given to parsing.

extends: english

encoder: {input_dropout: 0.1, vertical_dropout: 0.05}

tasks:
  pos:         {passes: 0.3, dropout: 0.05}
  upos:        {passes: 0.15, dropout: 0.05}
  chunk:       {passes: 0.2, dropout: 0.05}
  dependency:  {dropout: 0.1}
  relatedness: {passes: 0.25}
  entailment:  {passes: 0.25}

training: {epochs: 3, learning_rate: 0.005, averaging: 0}
