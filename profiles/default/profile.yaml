# Snakemake picks this up unasked. Its default scheduler solves an integer program each time that a
# job ends, which takes longer than our small jobs do.
scheduler: greedy
