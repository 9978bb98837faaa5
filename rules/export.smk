rule export_predictions:
    input:
        predictions=PREDICTIONS,
        sources=f"{RESULTS}/sources.parquet",
    output:
        directory(f"{RESULTS}/export/{{format}}"),
    log:
        f"{RESULTS}/logs/export/{{format}}.log",
    wildcard_constraints:
        format="csv|parquet|eaf|textgrid|vcm|childproject",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2000, per_input_gb=20000),
        runtime=allowance(30),
    params:
        job="export.write_export",
        settings=plan.settings("measures", "task"),
        borrowed=plan.borrowed_model,
        code=lambda w: code_digest("jobs.export"),
    script:
        JOB


rule annotate_next:
    input:
        predictions=PREDICTIONS,
        sources=f"{RESULTS}/sources.parquet",
    output:
        directory(f"{RESULTS}/annotate_next"),
    log:
        f"{RESULTS}/logs/annotate_next.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2000, per_input_gb=20000),
        runtime=allowance(30),
    params:
        job="export.choose_next",
        settings=plan.settings("measures", "task"),
        borrowed=plan.borrowed_model,
        code=lambda w: code_digest("jobs.export"),
    script:
        JOB
