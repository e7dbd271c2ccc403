# The tables of Hashimoto, Xiong, Tsuruoka and Socher (2017), with their published figures.

# A model is some of the tasks, by the paper's letters, and a few overrides. With no letters, each
# task is trained alone.
models:
  Single: {seeds: 3}
  JMT all: {tasks: ABCDE, seeds: 3}
  JMT AB: {tasks: AB}
  JMT ABC: {tasks: ABC}
  JMT DE:   # Their own δ guards lower tasks, and here there are none.
    tasks: DE
    set: [tasks.relatedness.delta=null, tasks.entailment.delta=null]
  JMT CD: {tasks: CD}
  JMT CE: {tasks: CE}
  No shortcuts: {tasks: ABCDE, set: [ladder.shortcuts=false]}
  No label embeddings: {tasks: ABCDE, set: [ladder.label_embeddings=false]}
  Neither: {tasks: ABCDE, set: &neither [ladder.shortcuts=false, ladder.label_embeddings=false]}
  ABC, neither: {tasks: ABC, set: *neither}
  ABC on layer 3:
    tasks: ABC
    set:
      - ladder.label_embeddings=false
      - tasks.pos.layer=dependency
      - tasks.chunk.layer=dependency
      - tasks.dependency.encoder.depth=3
  No regularization:
    tasks: ABCDE
    set:
      - training.delta=0
      - training.head_delta=0
      - tasks.pos.delta=null
      - tasks.chunk.delta=null
      - tasks.dependency.delta=null
      - tasks.relatedness.delta=null
      - tasks.entailment.delta=null
  No vertical links: {tasks: ABCDE, set: [ladder.vertical=false]}
  Random order: {tasks: ABCDE, set: [training.schedule=random_order]}
  Single, deeper:
    set:
      - tasks.chunk.encoder.depth=2
      - tasks.dependency.encoder.depth=3
      - tasks.relatedness.encoder.depth=4
      - tasks.entailment.encoder.depth=5
  Single, words only: {set: [embeddings.characters=null]}
  JMT all, words only: {tasks: ABCDE, set: [embeddings.characters=null]}

measures:
  POS: {task: pos, metric: accuracy}
  Chunk F1: {task: chunk, metric: f1}
  UAS: {task: dependency, metric: uas_no_punctuation}
  LAS: {task: dependency, metric: las_no_punctuation}
  MSE: {task: relatedness, metric: mse}
  Entailment: {task: entailment, metric: accuracy}
  POS, unknown words: {task: pos, metric: unknown_accuracy}
  UAS, unknown words: {task: dependency, metric: unknown_uas_no_punctuation}
  LAS, unknown words: {task: dependency, metric: unknown_las_no_punctuation}

# Differences are from a table's first model. A null is measured here, though the paper has no
# figure. A name that is no model above is another published system. A claim is tested on each of
# its measures, which are by default all that both sides have.
tables:
  1:
    title: Single tasks and subsets of the tasks
    split: test
    measures: &six [POS, Chunk F1, UAS, LAS, MSE, Entailment]
    published:
      Single: [97.45, 95.02, 93.35, 91.42, 0.247, 81.8]
      JMT all: [97.55, null, 94.67, 92.90, 0.233, 86.2]
      JMT AB: [97.52, 95.77, null, null, null, null]
      JMT ABC: [97.54, null, 94.71, 92.92, null, null]
      JMT DE: [null, null, null, null, 0.238, 86.8]
      JMT CD: [null, null, 93.53, 91.62, 0.251, null]
      JMT CE: [null, null, 93.57, 91.69, null, 82.4]
    claims:
      - {text: Training all five together helps each, better: JMT all, worse: Single}
      - {text: Tagging and chunking help each other, better: JMT AB, worse: Single}
      - {text: The two semantic tasks help each other, better: JMT DE, worse: Single}
      - {text: Relatedness helps parsing, better: JMT CD, worse: Single, measures: [UAS, LAS]}
      - {text: Entailment helps parsing, better: JMT CE, worse: Single, measures: [UAS, LAS]}
  2:
    title: Tagging, beside published systems
    split: test
    measures: [POS]
    published:
      JMT all: [97.55]
      Ling et al. 2015: [97.78]
      Kumar et al. 2016: [97.56]
      Ma and Hovy 2016: [97.55]
      Søgaard 2011: [97.50]
      Collobert et al. 2011: [97.29]
      Tsuruoka et al. 2011: [97.28]
      Toutanova et al. 2003: [97.27]
  3:
    title: Chunking, beside published systems
    split: test
    measures: [Chunk F1]
    published:
      Single: [95.02]
      JMT AB: [95.77]
      Søgaard and Goldberg 2016: [95.56]
      Suzuki and Isozaki 2008: [95.15]
      Collobert et al. 2011: [94.32]
      Kudo and Matsumoto 2001: [93.91]
      Tsuruoka et al. 2011: [93.81]
    claims:
      - {text: It is the best chunker of its day, better: JMT AB, worse: Søgaard and Goldberg 2016}
  4:
    title: Parsing, beside published systems
    split: test
    measures: [UAS, LAS]
    published:
      Single: [93.35, 91.42]
      JMT all: [94.67, 92.90]
      Dozat and Manning 2017: [95.74, 94.08]
      Andor et al. 2016: [94.61, 92.79]
      Alberti et al. 2015: [94.23, 92.36]
      Zhang et al. 2017: [94.10, 91.90]
      Weiss et al. 2015: [93.99, 92.05]
      Dyer et al. 2015: [93.10, 90.90]
      Bohnet 2010: [92.88, 90.71]
  5:
    title: Relatedness, beside published systems
    split: test
    measures: [MSE]
    published:
      JMT all: [0.233]
      JMT DE: [0.238]
      Zhou et al. 2016: [0.243]
      Tai et al. 2015: [0.253]
    claims:
      - {text: It has the lowest error of its day, better: JMT all, worse: Zhou et al. 2016}
  6:
    title: Entailment, beside published systems
    split: test
    measures: [Entailment]
    published:
      JMT all: [86.2]
      JMT DE: [86.8]
      Yin et al. 2016: [86.2]
      Lai and Hockenmaier 2014: [84.6]
    claims:
      - {text: It has the best accuracy of its day, better: JMT DE, worse: Yin et al. 2016}
  7:
    title: Shortcuts and label embeddings
    split: dev
    measures: *six
    published:
      JMT all: &all [97.88, 97.59, 94.51, 92.60, 0.236, 84.6]
      No shortcuts: [97.79, 97.08, 94.52, 92.62, 0.698, 75.0]
      No label embeddings: [97.85, 97.40, 94.09, 92.14, 0.261, 81.6]
      Neither: [97.87, 97.33, 94.04, 92.03, 0.765, 71.2]
    claims:
      - text: The semantic tasks need shortcuts
        better: JMT all
        worse: No shortcuts
        measures: [MSE, Entailment]
      - text: Label embeddings help the tasks above them
        better: JMT all
        worse: No label embeddings
        measures: [Chunk F1, UAS, LAS, MSE, Entailment]
  8:
    title: A layer for each task, or one for all
    split: dev
    measures: [POS, Chunk F1, UAS, LAS]
    published:
      JMT ABC: [97.90, 97.80, 94.52, 92.61]
      ABC, neither: [97.87, 97.41, 94.13, 92.16]
      ABC on layer 3: [97.62, 96.52, 93.59, 91.47]
    claims:
      - {text: Each task is best on its own layer, better: "ABC, neither", worse: ABC on layer 3}
  9:
    title: Successive regularization and vertical links
    split: dev
    measures: *six
    published:
      JMT all: *all
      No regularization: [97.85, 97.13, 94.46, 92.57, 0.239, 84.2]
      No vertical links: [97.82, 97.45, 94.38, 92.48, 0.241, 84.8]
    claims:
      - {text: Successive regularization helps, better: JMT all, worse: No regularization}
      - text: Vertical links help a little
        better: JMT all
        worse: No vertical links
        measures: [POS, Chunk F1, UAS, LAS, MSE]
  10:
    title: The order of the tasks
    split: dev
    measures: *six
    published:
      JMT all: *all
      Random order: [97.83, 97.71, 94.66, 92.80, 0.298, 83.2]
    claims:
      - text: The semantic tasks are best trained last
        better: JMT all
        worse: Random order
        measures: [MSE, Entailment]
  11:
    title: Deeper single-task models
    split: dev
    measures: *six
    published:
      Single: [97.52, 95.65, 93.38, 91.37, 0.239, 83.8]
      Single, deeper: [97.52, 96.08, 93.88, 91.83, 0.665, 66.4]
      JMT all: *all
    claims:
      - {text: Joint training gives more than depth does, better: JMT all, worse: "Single, deeper"}
      - text: Depth alone harms the semantic tasks
        better: Single
        worse: Single, deeper
        measures: [MSE, Entailment]
  12:
    title: Character n-grams
    split: dev
    measures: [POS, Chunk F1, UAS, LAS]
    published:
      Single: [97.52, 95.65, 93.38, 91.37]
      Single, words only: [96.26, 94.92, 92.90, 90.44]
    claims:
      - {text: Character n-grams help, better: Single, worse: "Single, words only"}
  13:
    title: Tagging unknown words
    split: dev
    measures: [POS, "POS, unknown words"]
    published:
      Single: [97.52, 90.68]
      Single, words only: [96.26, 71.44]
    claims:
      - text: N-grams help to tag unknown words
        better: Single
        worse: Single, words only
        measures: ["POS, unknown words"]
  14:
    title: Parsing unknown words
    split: dev
    measures: [UAS, LAS, "UAS, unknown words", "LAS, unknown words"]
    published:
      Single: [93.38, 91.37, 92.21, 87.81]
      Single, words only: [92.90, 90.44, 91.39, 81.05]
    claims:
      - text: N-grams help to parse unknown words
        better: Single
        worse: Single, words only
        measures: ["UAS, unknown words", "LAS, unknown words"]
  15:
    title: The nearest neighbours of "standing", as each layer sees them
    word: standing
    published:
      JMT all:
        embeddings: [leaning, kneeling, saluting, clinging, railing]
        pos: [warning, waxing, dunking, proving, tipping]
        chunk: [applauding, disdaining, pickin, readjusting, reclaiming]
        dependency: [guaranteeing, resting, grounding, hanging, hugging]
        relatedness: [stood, stands, unchallenged, notwithstanding, judging]
        entailment: [nudging, skirting, straddling, contesting, footing]
      JMT all, words only:
        embeddings: [stood, stands, sit, pillar, cross-legged]
        pos: [ladder, rc6280, bethle, warning, f-a-18]
        chunk: [fight, favor, pick, rejoin, answer]
        dependency: [patiently, hugging, anxiously, resting, disappointment]
        relatedness: [stood, unchallenged, stands, beside, exists]
        entailment: [beside, stands, pillar, swung, ovation]
