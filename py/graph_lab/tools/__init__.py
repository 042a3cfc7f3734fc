"""What never goes to the browser: the command line, the site builder and the trainers."""
