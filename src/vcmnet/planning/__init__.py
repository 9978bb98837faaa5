"""What the Snakefile needs to know before any job runs. Every job parses it, so it stays light."""
