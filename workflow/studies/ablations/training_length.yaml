# How long ADroDML and ARML need to train, on the development sets that have 200 training rows.
# It settles their numbers of steps in distances.yaml, whose splits are others.
name: training_length
datasets: [car, nursery, lev, swd, era, cmc, german, esl, balance, flare, mammographic,
  fair_redbook, ces11, vote92, wvs_usa, kakadu, jobs2, uk_smoking, aus_health, wisconsin,
  indo_rct, std_reinfection, arrests]
encodings: [int]
methods: [adrodml, arml]
seeds: [490]
trials: 6
ties: share
score: accuracy
neighbors: [1, 3, 5, 9, 15, 25, 41]
measures: [retrieval]
variants:
  - {name: 250, settings: {max_iter: 250}, split: &usual {train: 200, folds: 3}}
  - {name: 1000, settings: {max_iter: 1000}, split: *usual}
  - {name: 4000, settings: {max_iter: 4000}, split: *usual}
