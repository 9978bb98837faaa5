def training_inputs(w):
    return explained(plan.training_inputs, w.strategy)


def trial_folders(w):
    trials = range(len(plan.search_points(w.strategy)))
    return [f"{RESULTS}/search/{w.strategy}/{trial}" for trial in trials]


rule train_trial:
    """One point of a strategy's search, scored on dev."""
    input:
        unpack(training_inputs),
        partitions=PARTITIONS,
    output:
        directory(f"{RESULTS}/search/{{strategy}}/{{trial}}"),
    log:
        f"{RESULTS}/logs/train_trial/{{strategy}}/{{trial}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2000, per_input_gb=1500, most=4000),
        runtime=allowance(120, per_input_gb=120),
        gpu=lambda w: plan.gpus(w.strategy),
    params:
        job="models.train_trial",
        recipe=lambda w: plan.recipe(w.strategy),
        point=lambda w: plan.search_points(w.strategy)[int(w.trial)],
        splitting=plan.settings("split"),
        code=lambda w: plan.model_code("jobs.models", w.strategy),
    script:
        JOB


rule train:
    """The best trial, with its card and encoders."""
    input:
        trials=trial_folders,
        encoders=lambda w: plan.strategy_inputs(w.strategy, [])["encoders"],
    output:
        model=directory(f"{RESULTS}/models/{{strategy}}"),
        removed=f"{RESULTS}/removed/{{strategy}}.csv",
    log:
        f"{RESULTS}/logs/train/{{strategy}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2000),
        runtime=allowance(10),
    params:
        job="models.keep_best",
    script:
        JOB


rule cross_validate:
    input:
        unpack(training_inputs),
        vocalisations=VOCALISATIONS,
    output:
        directory(f"{RESULTS}/cv/{{strategy}}/{{repeat}}"),
    log:
        f"{RESULTS}/logs/cross_validate/{{strategy}}/{{repeat}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2000, per_input_gb=1500, most=4000),
        runtime=allowance(480, per_input_gb=600),
        gpu=lambda w: plan.gpus(w.strategy),
    params:
        job="cross_validation.cross_validate",
        recipe=lambda w: plan.recipe(w.strategy),
        points=lambda w: plan.search_points(w.strategy),
        splitting=plan.one_repeat,
        dev_use=lambda w: plan.dev_use(w.strategy),
        code=lambda w: plan.model_code("jobs.cross_validation", w.strategy),
    script:
        JOB
