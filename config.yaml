# The default study. Edit it and run again: only the jobs that an edit affects are run.
# docs/config.md has every key, and workflow/studies/ has the published experiments.

name: default  # results go to results/<name>/
datasets: [car, nursery, hayes_roth, lymphography, lev, swd, wine_quality_binary]
encodings: [int, bin]  # an ordinal level as its rank, or as a run of ones
methods:
  # The MLadv paper's methods.
  - euclidean
  - lmnn
  - ord_lmnn
  - drift
  - aml
  - mladv
  # The ADroDML paper's.
  - normal_dml
  - dml_cons
  - adrodml
  # Ours. BayesMetric has a vote of its own, but here its neighbours vote as the others' do.
  - level_metric
  - {name: bayes_metric, vote: top_k}
seeds: [0, 1]  # one random split of each data set per seed
trials: 20  # settings tried in each job, on its validation rows
