"""What every panel shares: parameters, the life of a run, and the way to the page."""
