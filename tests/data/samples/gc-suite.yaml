# Two builds of .NET under two GC modes; see perfpipe-suite(5). Change the three paths to run it.
#
#   job-matrix gc-suite.yaml | launch-with-timeout --trace gc --dir out 10m |
#     tsv-each 'nettrace-to-tsv --only gc "$trace_file" | gc-filter | gc-summary' |
#     tsv-diff --by variant --metric '^(pause_total_ms|heap_peak_bytes)$' | junit-emit > gc.xml
timeout: 5m
expect: '=== STATS ===' # GCPerfSim exits 0 even when it runs out of memory

benchmarks:
  small-heap: {command: GCPerfSim.dll -tagb 5 -tlgb 0.1}
  large-heap: {command: GCPerfSim.dll -tagb 20 -tlgb 2 -sohsi 50}

configs:
  workstation: {env: {DOTNET_gcServer: 0}}
  server: {env: {DOTNET_gcServer: 1}}

variants:
  base: {runner: old/corerun}
  cand: {runner: new/corerun}
