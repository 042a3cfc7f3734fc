"""What runs the reader's own code. It is fetched with the second worker, and never at the start."""
