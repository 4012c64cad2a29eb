x-quick: &quick {timeout: 10s, iterations: 1}
<<: *quick
cwd: top
env: {A: top, B: top, C: top, D: top}
benchmarks:
  one:
    command: >
      run
      --fast
    env: {B: benchmark, C: benchmark, D: benchmark}
  two: {command: walk, only_configs: [plain], cwd: ~}
configs:
  plain:
  tuned:
    env: {C: config, D: config}
    variants:
      cand: {env.A: pair}
variants:
  base:
  cand: {runner: nice, env: {D: variant}}
