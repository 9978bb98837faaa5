from vcmnet.planning.report import plan_report


report: "../workflow/report/workflow.rst"


rule write_report:
    input:
        unpack(lambda w: plan_report(plan).inputs),
    output:
        page=report(
            f"{RESULTS}/report.html", caption="../workflow/report/page.rst", category="Report"
        ),
        tables=report(
            directory(f"{RESULTS}/report/tables"),
            patterns=["{name}.csv"],
            caption="../workflow/report/table.rst",
            category="Tables",
            labels={"table": "{name}"},
        ),
        figures=report(
            directory(f"{RESULTS}/report/figures"),
            patterns=["{name}.svg"],
            caption="../workflow/report/figure.rst",
            category="Figures",
            labels={"figure": "{name}"},
        ),
    log:
        f"{RESULTS}/logs/report.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=allowance(2000, per_input_gb=20000),
        runtime=allowance(30),
    params:
        job="report.write_report",
        contents=lambda w: plan_report(plan).contents,
        code=lambda w: code_digest("jobs.report"),
    script:
        JOB


rule report:
    input:
        rules.write_report.output.page,
