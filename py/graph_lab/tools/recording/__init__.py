"""Talks to a language model from the command line, and records its replies."""
