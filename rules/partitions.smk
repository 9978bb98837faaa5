rule partition:
    input:
        vocalisations=VOCALISATIONS,
    output:
        partitions=PARTITIONS,
        account=f"{RESULTS}/vocalisations.csv",
    log:
        f"{RESULTS}/logs/partition.log",
    priority: 20
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(1500, per_input_gb=100_000),
        runtime=allowance(20),
    params:
        job="partitions.partition",
        settings=plan.settings("task", "weak_task", "split", "seed"),
        code=lambda w: code_digest("jobs.partitions"),
    script:
        JOB
