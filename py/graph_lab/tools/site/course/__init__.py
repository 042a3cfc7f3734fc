"""A course as its author wrote it: `course.toml` and the chapters, read and checked."""
