# Is gzip -9 slower than gzip -1? A suite that runs anywhere; see perfpipe-suite(5).
#
#   job-matrix suite.yaml | launch-with-timeout 1m |
#     tsv-diff --by variant --metric wall_s | tsv-table
iterations: 5
timeout: 30s
expect: '^\d+$' # a job that prints no size did not do its work

benchmarks:
  numbers:
    command: seq 200000 | gzip "$LEVEL" | wc -c
  sentences:
    command: seq -f 'This is line %g of the text.' 50000 | gzip "$LEVEL" | wc -c

variants:
  base: {env: {LEVEL: -1}}
  cand: {env: {LEVEL: -9}}
