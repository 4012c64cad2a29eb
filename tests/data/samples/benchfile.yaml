# A benchfile of the Python GC scripts, to try suite-import(1) on.
test_executables:
  sim: /opt/sim/GCPerfSim.dll
coreclrs:
  base: {core_root: /opt/old}
  cand: {core_root: /opt/new}
options:
  default_iteration_count: 5
common_config:
  complus_gcserver: true
configs:
  gen0-16m: {complus_gcgen0size: 16777216}
  boxed:
    complus_gcheapcount: 12
    container: {memory_mb: 600}
benchmarks:
  churn:
    arguments: -tc 4 -tagb 100 -tlgb 0.5
