comment: every kind of setting that a benchfile has
vary: coreclr
test_executables:
  sim: bin/GCPerfSim.dll
paths:
  server: /srv/server.dll
coreclrs:
  old: {core_root: ./old root, commit_hash: abc123}
  new: {exact_path: /opt/new/corerun}
options:
  collect: verbose
  default_iteration_count: 2
  default_max_seconds: 120
  max_trace_size_gb: 4
common_config:
  complus_gcconcurrent: false
  coreclr_specific:
    new: {complus_tieredcompilation: no}
configs:
  small:
    complus_gcgen0size: 0x1400000
    complus_gcheapaffinitizeranges: 1,3,10-12
  large:
    complus_gcheaphardlimit: 1_073_741_824
    memory_load: {percent: 90}
    coreclr_specific:
      new: {complus_gcheapcount: 16}
benchmarks:
  churn:
    arguments: {tc: 2, tagb: 10, tlgb: 0.5, sohsi: 50}
  serve:
    executable: server
    arguments: --port 80 $(id)
    iteration_count: 1
    min_seconds: 0.5
    only_configs: [small]
