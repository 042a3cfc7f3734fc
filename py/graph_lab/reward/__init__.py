"""Learning a reward from comparisons, and optimising a policy against it."""
