"""Wikipedia, from files or from the web, to passages."""
