"""The parts of a built site. `tools/site.py` puts them together."""
