"""Asks an Ollama server, or replays what one said before. The transport is passed in."""
