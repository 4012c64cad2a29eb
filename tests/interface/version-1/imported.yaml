iterations: 5
timeout: 90
min_time: 10
trace: gc
env:
  COMPlus_gcServer: 1
benchmarks:
  churn:
    command: /opt/sim/GCPerfSim.dll -tc 4 -tagb 100 -tlgb 0.5
    expect: === STATS ===
configs:
  gen0-16m:
    env:
      COMPlus_GCgen0size: 1000000
  boxed:
    env:
      COMPlus_GCHeapCount: c
variants:
  base:
    runner: /opt/old/corerun
    env:
      CORE_ROOT: /opt/old
  cand:
    runner: /opt/new/corerun
    env:
      CORE_ROOT: /opt/new
