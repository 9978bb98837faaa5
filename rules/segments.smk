from vcmnet.planning.reuse import reader_code


rule read_segments:
    input:
        lambda w: plan.generated_files([plan.units[w.unit]]),
    output:
        **plan.segment_files("{unit}"),
    log:
        f"{CACHE}/logs/read_segments/{{unit}}.log",
    # Faults in the inputs come to light before any long work.
    priority: 20
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=lambda w, attempt: (1500 + 10 * plan.annotation_mb(w.unit)) * attempt,
        runtime=allowance(30),
    params:
        job="segments.read",
        reading=lambda w: plan.units[w.unit].reading,
        settings=plan.reader_settings,
        files=lambda w: None if plan.builtin else plan.fingerprints(w.unit),
        code=lambda w: reader_code(),
    script:
        JOB


rule collect_vocalisations:
    input:
        segments=lambda w: [plan.segment_files(unit)["segments"] for unit in plan.units],
        facts=lambda w: [plan.segment_files(unit)["facts"] for unit in plan.units],
    output:
        vocalisations=VOCALISATIONS,
        sources=f"{RESULTS}/sources.parquet",
    log:
        f"{RESULTS}/logs/collect_vocalisations.log",
    priority: 20
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(1500, per_input_gb=40_000),
        runtime=allowance(20),
    params:
        job="vocalisations.collect",
        corpus=lambda w: plan.corpus_digest,
        code=lambda w: code_digest("jobs.vocalisations", without=("synthetic",)),
    script:
        JOB


rule write_clips:
    input:
        vocalisations=VOCALISATIONS,
    output:
        directory(f"{RESULTS}/clips"),
    log:
        f"{RESULTS}/logs/write_clips.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2000),
        runtime=allowance(30, per_input_gb=20_000),
    params:
        job="tables.clips",
        code=lambda w: code_digest("jobs.tables"),
    script:
        JOB
