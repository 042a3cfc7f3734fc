"""Search over texts and the relations between them."""
