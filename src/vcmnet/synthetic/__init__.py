"""The built-in corpus: synthetic children, recordings and annotation files, from a seed."""
