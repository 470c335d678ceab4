# The default study. Edit it and run again: only the jobs that an edit affects are run.
# docs/config.md has every key, and workflow/studies/ has the published experiments.

name: default  # results go to results/<name>/
datasets: [car, nursery, hayes_roth, lymphography, lev, swd, wine_quality_binary]
encodings: [int, bin]  # an ordinal level as its rank, or as a run of ones
methods:
  - euclidean
  - lmnn
  - mladv
  - level_metric
  - bayes_metric
  - {name: normal_dml, datasets: [car, wine_quality_binary], trials: 4}
  - {name: dml_cons, datasets: [car, wine_quality_binary], trials: 4}
  - {name: adrodml, datasets: [car, wine_quality_binary], trials: 4}
seeds: [0, 1]  # one random split of each data set per seed
trials: 20  # settings tried in each job, on its validation rows
