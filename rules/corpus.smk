rule generate_corpus:
    output:
        f"{plan.synthetic_folder}/recordings.csv",
        plan.generated_files(plan.units.values()),
    log:
        f"{CACHE}/logs/generate_corpus.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2000),
        runtime=allowance(60),
    params:
        job="synthetic.generate",
        settings=plan.settings("synthetic"),
        folder=plan.synthetic_folder,
    script:
        JOB
