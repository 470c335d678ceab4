# One environment for Snakemake and every rule: conda env create -f envs/environment.yaml
name: metricbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
