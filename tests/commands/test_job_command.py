from pathlib import Path


def test_a_study_takes_the_keys_that_it_lacks_as_run_does_and_shows_an_own_measure(command):
    Path("size.py").write_text("def rows(estimator, X, y): return len(X)")
    Path("few.yaml").write_text('{datasets: [lev], methods: [gower], measures: ["size:rows"]}')
    printed = command("job", "few.yaml")
    assert printed.startswith("Job lev/gower/any-seed0\nstatus: ok") and "\nrows: 400.0" in printed
