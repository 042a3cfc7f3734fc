"""The site generator: `assets` compiles, `course` reads a course, and `pages` renders it."""
