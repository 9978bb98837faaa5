CLASSIFIER = plan.config.prediction.strategy
PREDICTIONS = [f"{RESULTS}/predictions/{unit}.parquet" for unit in plan.units]


def prediction_inputs(w):
    if plan.borrowed_model:
        return {"sound": plan.segment_files(w.unit)["facts"]}
    return plan.strategy_inputs(CLASSIFIER, [w.unit]) | {
        "model": [f"{RESULTS}/models/{CLASSIFIER}"]
    }


def held_out_inputs(w):
    units = plan.annotated_units
    if plan.borrowed_model:
        return {"predictions": [f"{RESULTS}/predictions/{unit}.parquet" for unit in units]}
    return plan.strategy_inputs(CLASSIFIER, units) | {"folds": [f"{RESULTS}/cv/{CLASSIFIER}/0"]}


rule predictions:
    input:
        PREDICTIONS,


rule predict:
    input:
        unpack(prediction_inputs),
        vocalisations=VOCALISATIONS,
    output:
        f"{RESULTS}/predictions/{{unit}}.parquet",
    log:
        f"{RESULTS}/logs/predict/{{unit}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2500),
        runtime=allowance(60),
    params:
        job="prediction.classify_unit",
        borrowed=plan.borrowed_model,
        code=lambda w: plan.prediction_code,
    script:
        JOB


rule predict_held_out:
    input:
        unpack(held_out_inputs),
        vocalisations=VOCALISATIONS,
    output:
        f"{RESULTS}/held_out.parquet",
    log:
        f"{RESULTS}/logs/predict_held_out.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(3500),
        runtime=allowance(60, per_input_gb=10),
    params:
        job="prediction.held_out",
        borrowed=plan.borrowed_model,
        units=lambda w: plan.annotated_units,
        code=lambda w: plan.prediction_code,
    script:
        JOB
