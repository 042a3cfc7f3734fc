"""Supervised learning on tables."""
