"""Graphs, and networks that pass messages along their edges."""
