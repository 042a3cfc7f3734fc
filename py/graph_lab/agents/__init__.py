"""Agents that use a language model. Each is a script of questions, and knows no server."""
