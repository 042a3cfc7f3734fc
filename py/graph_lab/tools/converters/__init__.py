"""Public data, from where it is published to the files that the lab reads."""
