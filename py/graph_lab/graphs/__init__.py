"""Graph networks as the panels use them, and ways to draw a graph."""
