"""From result files to tables, figures and the HTML page. Nothing here fits a model."""
