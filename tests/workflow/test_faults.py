"""After a fault, the same command finishes with the same results and redoes only what was lost."""

import shlex
import shutil
import subprocess

import pytest
from workflow_lab import CONFIG, FEATURES, ROWS, SCORES, TRAINING

pytestmark = pytest.mark.xdist_group("workflow")

WEIGHTS = "results/models/amtl/weights.safetensors"
OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


def test_a_kill_during_extraction(lab):
    expected = (lab.folder / FEATURES).read_bytes()
    lab.only("cache/features/compare/synthetic_02-*.parquet").unlink()
    lab.kill_when("cache/features/compare/.partial.*", FEATURES)
    assert any(lab.folder.glob(".snakemake/locks/*"))
    assert lab.run(FEATURES).jobs == {"extract_features": 1, "feature_table": 1}
    assert (lab.folder / FEATURES).read_bytes() == expected
    assert not any(lab.folder.rglob(".partial.*"))


def test_a_kill_during_training_resumes_from_the_last_epoch(lab):
    expected = lab.scores(), (lab.folder / WEIGHTS).read_bytes()
    # Stand in for long training: save after every epoch, and make the kill land between two.
    checkpoint = lab.site / "sitecustomize.py"
    checkpoint.write_text(
        "import sys, time\n"
        "if sys.orig_argv[-1].endswith('vcmnet_job.py'):\n"
        "    from vcmnet.models.neural import checkpoint\n"
        "    checkpoint.SAVE_EVERY_SECONDS = 0\n"
        "    checkpoint.Checkpoint.discard = lambda self: time.sleep(600)\n"
    )
    lab.kill_when("results/search/**/epoch.safetensors", SCORES, "--forcerun", "train_trial")
    checkpoint.unlink()
    assert lab.run(SCORES).jobs == TRAINING
    assert "Resuming after epoch" in lab.only("results/logs/train_trial/amtl/0.log").read_text()
    assert (lab.scores(), (lab.folder / WEIGHTS).read_bytes()) == expected


def test_a_full_disk(lab):
    if not shutil.which("unshare") or subprocess.run([*OWN_MOUNTS, "true"]).returncode:
        pytest.skip("mounting a small disk needs user namespaces")
    expected = (lab.folder / FEATURES).read_bytes()
    run = shlex.join(lab.run_command(FEATURES))
    script = f"""
        mv cache before && mkdir cache && mount -t tmpfs -o size=64m tmpfs cache
        cp -a before/. cache
        rm cache/features/compare/synthetic_02-*.parquet
        cat /dev/zero > cache/filler 2> /dev/null || truncate --size -100K cache/filler
        if {run} > full.log 2>&1; then exit 1; fi
        rm cache/filler
        {run}
    """
    again = lab.execute(*OWN_MOUNTS, "bash", "-ec", script)
    assert "No space left on device" in (lab.folder / "full.log").read_text()
    assert again.jobs == {"extract_features": 1, "feature_table": 1}
    assert (lab.folder / FEATURES).read_bytes() == expected


def test_damaged_intermediate_files_are_made_again(lab):
    expected = lab.scores(), (lab.folder / FEATURES).read_bytes()
    shard = lab.only("cache/features/compare/synthetic_01-*.parquet")
    content = bytearray(shard.read_bytes())
    content[len(content) // 4] ^= 1
    shard.write_bytes(content)
    lab.only("cache/segments/synthetic_02-*.json").write_text("{")
    (lab.folder / WEIGHTS).write_bytes(b"")

    run = lab.run(SCORES, FEATURES)
    assert f"{shard.name} is damaged" in run.output
    assert run.jobs["read_segments"] == 1
    assert run.jobs["extract_features"] <= 2
    assert (lab.scores(), (lab.folder / FEATURES).read_bytes()) == expected


def test_a_failed_job_leaves_no_stale_score(lab):
    lab.configure(models={"mlp": CONFIG["models"]["mlp"] | {"units": 8}})
    broken = lab.site / "torch.py"
    broken.write_text("raise MemoryError")
    assert "Error in rule train_trial" in lab.run(SCORES, fails=True).output
    broken.unlink()
    assert "train_trial" in lab.run(SCORES, "--dry-run").output


def test_a_bad_recording_fails_by_name_and_the_others_finish(lab):
    (lab.folder / "corpus/audio/synthetic_02.wav").write_text("not audio")
    lab.write_table([*ROWS, ("05", "its", "")])
    (lab.folder / SCORES).unlink()
    run = lab.run(SCORES, "--keep-going", fails=True)
    assert "synthetic_02.wav" in run.output
    assert "Traceback" not in run.output
    assert run.jobs == {"read_segments": 1, "extract_features": 1}
    assert lab.only("cache/features/compare/synthetic_05-*.parquet")
    assert not (lab.folder / SCORES).exists()


def test_bad_inputs_are_refused_before_any_job(lab):
    lab.configure(sead=2)
    run = lab.run(SCORES, fails=True)
    assert "did you mean `seed`" in run.output
    assert "Traceback" not in run.output
