# The defaults. Your own file holds only what differs; an unknown key is an error.

# A recordings table, or the root of a ChildProject dataset. null is the built-in synthetic corpus.
recordings: null
# vcm, linguistic, five, or a map from each class to its labels: {cry: [cry], not_cry: [not_cry]}
task: vcm
# The classes of the weak labels. null is `linguistic`, or `task` itself where that is a map.
weak_task: null
# vcmnet2019 or zhang2018: that paper's task, split and settings.
preset: null
results: results
# Segments, features and encoders. Experiments with different `results` share this folder.
cache: cache
seed: 1
# Where networks train: cpu, cuda, or auto.
device: auto

prediction:
  # The strategy that classifies whole recordings.
  strategy: recommended
  # A model folder to use instead, such as a colleague's. No labels are needed then.
  model: null

readers: {}

segments: {}

split: {}

cross_validation: {}

measures:
  # The share of true values that an interval should hold.
  level: 0.9
  # A proportion out of fewer vocalisations than this is flagged.
  min_vocalisations: 30
  # Columns of the recordings table that tell a child's rows apart in measures_by_child.csv.
  by: [age_months]
  # Of a recording's automatic annotations, the format that is measured: the first that it has.
  prefer: [vtc_csv, rttm, its, vcm, childproject]
  # Two segments are the same vocalisation if they share this much of the shorter one.
  min_overlap: 0.5
  # Vocalisations per recording in results/annotate_next.
  annotate_next: 50

report: {}

synthetic: {}

encoders: {}

# Each model's default settings.
models:
  mlp: {}
  autoencoder: {}
  gru: {}
  end_to_end: {}
  svm: {}
  boaw: {}
  formants: {}
  finetune: {}

# A strategy is an input, a model, an objective, and the settings that differ from the model's.
#   objective  alpha weighs the weak task and beta the domain adversary. `clean` removes doubtful
#              weak samples first. `weak_data: optional` lets it train without any.
#   search     values to try on dev, for any setting, alpha or beta. Giving one of them a value of
#              your own takes it out of the search. `trials` draws that many points at random.
strategies:
  baseline: {input: compare, model: mlp}
  mtl: {input: compare, model: mlp, objective: {alpha: 1.0}}
  adversarial: {input: compare, model: mlp, objective: {beta: 0.1}}
  amtl: {input: compare, model: mlp, objective: {alpha: 1.0, beta: 0.1}}
  amtl_clean: {input: compare, model: mlp, objective: {alpha: 1.0, beta: 0.1, clean: true}}
  autoencoder: {input: compare, model: autoencoder, objective: {alpha: 1.0, beta: 0.1, weak_data: optional}}
  formants: {input: egemaps_lld, model: formants}
  svm_egemaps: {input: egemaps, model: svm}
  svm_compare: {input: compare, model: svm}
  boaw_egemaps: {input: egemaps_lld, model: boaw}
  boaw_compare: {input: compare_lld, model: boaw}
  gru_egemaps: {input: egemaps_lld, model: gru}
  gru_compare: {input: compare_lld, model: gru}
  end_to_end: {input: waveform, model: end_to_end}
