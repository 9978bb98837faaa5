CLASSIFIER = plan.config.prediction.strategy
PREDICTIONS = [f"{RESULTS}/predictions/{unit}.parquet" for unit in plan.units]


def prediction_inputs(w):
    if plan.borrowed_model:
        return {"sound": plan.segment_files(w.unit)["facts"]}
    return plan.strategy_inputs(CLASSIFIER, [w.unit]) | {
        "model": f"{RESULTS}/models/{CLASSIFIER}",
        "folds": [f"{RESULTS}/cv/{CLASSIFIER}/0"] if plan.can_validate else [],
    }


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
