window.BENCHMARK_DATA = {
  "lastUpdate": 1700000300000,
  "entries": {
    "Parser": [
      {
        "commit": {"id": "1111111111111111111111111111111111111111"},
        "date": 1700000100000,
        "tool": "catch2",
        "benches": [
          {"name": "small", "value": 900, "unit": "us", "range": "± 3"},
          {"name": "rate", "value": 250, "unit": "ops/sec"}
        ]
      },
      {
        "commit": {"id": "0222222222222222222222222222222222222222"},
        "date": 1700000300000,
        "tool": "catch2",
        "benches": [
          {"name": "small", "value": 1.2, "unit": "ms"},
          {"name": "rate", "value": "125", "unit": "ops/sec"}
        ]
      }
    ],
    "Sizes": [
      {
        "commit": {"id": "1111111111111111111111111111111111111111"},
        "date": 1700000200000,
        "tool": "customBiggerIsBetter",
        "benches": [{"name": "score", "value": 7, "unit": "points"}]
      }
    ]
  }
}
