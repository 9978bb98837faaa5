# Rules work out their own memory and time. See docs/clusters.md for accounts, partitions and GPUs.
executor: slurm
jobs: 100
# The most that one submission asks for. A group runs its members this many at a time.
cores: 4
local-cores: 2
# The second attempt gets twice the memory and time, the third three times.
retries: 2
keep-going: true
latency-wait: 60

# Short steps share a submission.
groups:
  read_segments: read
  collect_vocalisations: tables
  partition: tables
  extract_features: extract
  extract_frames: frames
  predict: predict
group-components:
  read: 16
  extract: 8
  frames: 8
  predict: 16
