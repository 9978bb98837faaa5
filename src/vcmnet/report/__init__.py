"""One offline page with every table and figure, each also as a file of its own."""
