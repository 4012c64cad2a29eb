# Every setting of version 1.
x-common: &common {timeout: 30s, forbid: Unhandled, tolerate: known bug}
iterations: 2
benchmarks:
  prints: {<<: *common, command: echo "$WORD", expect: '\w', cwd: /}
  fails: {command: echo broke >&2; exit 3, clean_env: true, trace: none}
  hurries: {command: 'true', min_time: 1h, only_configs: [plain]}
  waits: {command: sleep 9, skip: too slow, iterations: 1}
configs:
  plain: {env: {WORD: one}}
  other: {env.WORD: two, variants: {cand: {runner: env}}}
variants: {base: {}, cand: {}}
