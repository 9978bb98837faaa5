from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"


rule all:
    default_target: True
    input:
        f"{RESULTS}/{'amtl' if plan.can_train('amtl') else 'baseline'}_test.json",


include: "rules/corpus.smk"
include: "rules/segments.smk"
include: "rules/features.smk"
include: "rules/partitions.smk"
include: "rules/models.smk"
include: "rules/scores.smk"
include: "rules/prediction.smk"
include: "rules/measures.smk"
include: "rules/export.smk"
include: "rules/report.smk"
