"""Amortized optimization: a network learns to jump to the answer of a family of problems."""
