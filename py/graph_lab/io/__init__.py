"""Readers for the reader's own files. In the browser they are fetched when first needed."""
