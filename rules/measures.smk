def held_out_if_possible(w):
    units = plan.annotated_units if plan.can_validate else []
    return [f"{RESULTS}/predictions/{unit}.parquet" for unit in units]


rule measures:
    input:
        predictions=PREDICTIONS,
        held_out=held_out_if_possible,
        vocalisations=VOCALISATIONS,
        sources=f"{RESULTS}/sources.parquet",
    output:
        recordings=f"{RESULTS}/measures.csv",
        children=f"{RESULTS}/measures_by_child.csv",
        validation=f"{RESULTS}/validation.csv",
        summary=f"{RESULTS}/validation_summary.csv",
    log:
        f"{RESULTS}/logs/measures.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2000, per_input_gb=20000),
        runtime=allowance(30),
    params:
        job="measures.write_measures",
        settings=plan.settings("measures", "task"),
        borrowed=plan.borrowed_model,
        code=lambda w: code_digest("jobs.measures"),
    script:
        JOB


rule score_systems:
    input:
        held_out=held_out_if_possible,
        vocalisations=VOCALISATIONS,
        sources=f"{RESULTS}/sources.parquet",
    output:
        f"{RESULTS}/systems.json",
    log:
        f"{RESULTS}/logs/score_systems.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2000, per_input_gb=20000),
        runtime=allowance(30),
    params:
        job="measures.write_systems",
        settings=plan.settings("measures", "task"),
        borrowed=plan.borrowed_model,
        seed=plan.config.seed,
        code=lambda w: code_digest("jobs.measures"),
    script:
        JOB
