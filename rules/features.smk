FEATURES = {folder: name for name, folder in plan.feature_folders.items()}
FRAMES = [name for name in plan.feature_folders if name in ("compare_lld", "egemaps_lld")]
ENCODERS = {plan.feature_folders[name]: name for name in plan.config.encoders}


def extraction_inputs(w):
    files = plan.segment_files(w.unit)
    if plan.features_hold(w.folder, w.unit):
        files = {key: ancient(path) for key, path in files.items()}
    encoder = [plan.encoder_folder(ENCODERS[w.folder])] if w.folder in ENCODERS else []
    return files | {"encoder": encoder}


localrules:
    fetch_encoder,
    download,


rule download:
    """Everything that needs a network, for every strategy that prediction or the report uses."""
    input:
        [
            plan.encoder_folder(name)
            for strategy in (plan.config.prediction.strategy, *plan.config.report.strategies)
            for name in plan.config.strategies[strategy].encoders
        ],


rule fetch_encoder:
    output:
        directory(f"{CACHE}/encoders/{{folder}}"),
    log:
        f"{CACHE}/logs/fetch_encoder/{{folder}}.log",
    wildcard_constraints:
        folder=one_of(ENCODERS),
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(4000),
        runtime=allowance(60),
    params:
        job="encoders.download",
        settings=lambda w: plan.config.encoders[ENCODERS[w.folder]].model_dump(mode="json"),
        files=lambda w: plan.encoder_files_digest(ENCODERS[w.folder]),
    script:
        JOB


rule extract_features:
    input:
        unpack(extraction_inputs),
    output:
        shard=f"{CACHE}/features/{{folder}}/{{unit}}.parquet",
        receipt=f"{CACHE}/features/{{folder}}/{{unit}}.json",
    log:
        f"{CACHE}/logs/extract_features/{{folder}}/{{unit}}.log",
    wildcard_constraints:
        folder=one_of(folder for folder in FEATURES if folder not in FRAMES),
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2500),
        runtime=allowance(30, per_input_gb=1_000_000),
    params:
        job="features.extract",
        name=lambda w: FEATURES[w.folder],
        frames=lambda w: f"{CACHE}/features/{w.folder}_lld/{w.unit}",
        code=lambda w: plan.extractor_code(FEATURES[w.folder]),
    script:
        JOB


rule extract_frames:
    input:
        unpack(extraction_inputs),
    output:
        shard=f"{CACHE}/features/{{folder}}/{{unit}}.parquet",
        receipt=f"{CACHE}/features/{{folder}}/{{unit}}.json",
        functionals=f"{CACHE}/features/{{folder}}/{{unit}}.pooled.parquet",
    log:
        f"{CACHE}/logs/extract_frames/{{folder}}/{{unit}}.log",
    wildcard_constraints:
        folder=one_of(FRAMES),
    # Where both are wanted, frames go first: their pass yields the functionals too.
    priority: 10
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2500),
        runtime=allowance(30, per_input_gb=1_000_000),
    params:
        job="features.extract",
        name=lambda w: w.folder,
        code=lambda w: plan.extractor_code(w.folder),
    script:
        JOB


rule feature_table:
    input:
        vocalisations=VOCALISATIONS,
        shards=lambda w: plan.shards([w.name], list(plan.units)),
    output:
        f"{RESULTS}/features/{{name}}.parquet",
    log:
        f"{RESULTS}/logs/feature_table/{{name}}.log",
    wildcard_constraints:
        name=one_of(plan.feature_folders),
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(3000),
        runtime=allowance(20, per_input_gb=5),
    params:
        job="tables.feature_table",
        code=lambda w: code_digest("jobs.tables"),
    script:
        JOB
