# Which of Hayes-Roth's columns the MLadv paper took as nominal is not stated, and some of its means
# fit only the 102 rows without class 3. Each name gives the rows, then the nominal columns.
name: hayes_roth_typings
datasets:
  - name: 132-hobby-age
    base: hayes_roth
    nominal: [hobby, age]
    ordinal: [education, marital_status]
  - name: 132-hobby-edu
    base: hayes_roth
    nominal: [hobby, education]
    ordinal: [age, marital_status]
  - name: 132-hobby-marital
    base: hayes_roth
    nominal: [hobby, marital_status]
    ordinal: [age, education]
  - name: 132-age-edu
    base: hayes_roth
    nominal: [age, education]
    ordinal: [hobby, marital_status]
  - name: 132-age-marital
    base: hayes_roth
    nominal: [age, marital_status]
    ordinal: [hobby, education]
  - name: 132-edu-marital
    base: hayes_roth
    nominal: [education, marital_status]
    ordinal: [hobby, age]
  - name: 132-none
    base: hayes_roth
    ordinal: [hobby, age, education, marital_status]
  - name: 102-hobby-age
    base: hayes_roth
    nominal: [hobby, age]
    ordinal: [education, marital_status]
    drop_classes: [3]
  - name: 102-hobby-edu
    base: hayes_roth
    nominal: [hobby, education]
    ordinal: [age, marital_status]
    drop_classes: [3]
  - name: 102-hobby-marital
    base: hayes_roth
    nominal: [hobby, marital_status]
    ordinal: [age, education]
    drop_classes: [3]
  - name: 102-age-edu
    base: hayes_roth
    nominal: [age, education]
    ordinal: [hobby, marital_status]
    drop_classes: [3]
  - name: 102-age-marital
    base: hayes_roth
    nominal: [age, marital_status]
    ordinal: [hobby, education]
    drop_classes: [3]
  - name: 102-edu-marital
    base: hayes_roth
    nominal: [education, marital_status]
    ordinal: [hobby, age]
    drop_classes: [3]
  - name: 102-none
    base: hayes_roth
    ordinal: [hobby, age, education, marital_status]
    drop_classes: [3]
encodings: [int]
methods: [lmnn, drift, aml, ord_lmnn, mladv]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]
trials: 100
ties: first
neighbors: [3]
measures: []
variants: []
