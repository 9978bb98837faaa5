rule score:
    input:
        unpack(lambda w: plan.strategy_inputs(w.strategy, plan.units_with("strong"))),
        model=f"{RESULTS}/models/{{strategy}}",
        partitions=PARTITIONS,
    output:
        scores=f"{RESULTS}/{{strategy}}_{{partition}}.json",
        predictions=f"{RESULTS}/scored/{{strategy}}_{{partition}}.parquet",
    log:
        f"{RESULTS}/logs/score/{{strategy}}_{{partition}}.log",
    wildcard_constraints:
        partition="dev|test",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2500),
        runtime=allowance(30),
    params:
        job="scores.score_partition",
        code=lambda w: plan.model_code("jobs.scores", w.strategy),
    script:
        JOB


rule score_cross_validation:
    input:
        repeats=lambda w: [
            f"{RESULTS}/cv/{w.strategy}/{repeat}"
            for repeat in range(plan.config.cross_validation.repeats)
        ],
    output:
        scores=f"{RESULTS}/{{strategy}}_cv.json",
        predictions=f"{RESULTS}/scored/{{strategy}}_cv.parquet",
    log:
        f"{RESULTS}/logs/score/{{strategy}}_cv.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2000),
        runtime=allowance(10),
    params:
        job="scores.score_cross_validation",
        code=lambda w: plan.model_code("jobs.scores", w.strategy),
    script:
        JOB
