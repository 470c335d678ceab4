"""From a config to one result file per job."""
