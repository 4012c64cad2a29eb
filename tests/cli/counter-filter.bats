# shellcheck disable=SC2154  # bats sets $stderr
load ../helpers
load ../events

counters() {
	events "$@" >events.tsv
	run --separate-stderr counter-filter events.tsv
}

# meter TIME EVENT JSON_FIELDS writes an event about the instrument `i` of the meter `M`.
meter() {
	echo "$1 1 System.Diagnostics.Metrics:1:$2 {\"meterName\":\"M\",\"instrumentName\":\"i\",\"unit\":\"s\",\"tags\":\"\"${3:+,$3}}"
}

# counter TIME JSON_FIELDS
counter() {
	echo "$1 1 My:9:EventCounters {\"Payload\":{\"Name\":\"c\",\"Metadata\":\"k:v\",\"DisplayUnits\":\"MB\",$2}}"
}

@test "a recorded service has its totals, the same from a trace and from its events" {
	counter-filter "$SAMPLES/service.nettrace.zst" >direct
	nettrace-to-tsv "$SAMPLES/service.nettrace.zst" | counter-filter | cmp - direct
	assert_equal "$(head -n 1 direct)" "$(table 'time_ms|provider|name|tags|value|unit')"
	run tsv-stats --by name sum:value direct
	assert_line $'scenes.requests\t33'
	assert_line $'gen-2-gc-count\t2'
	assert_line $'requests-per-second\t33'
}

@test "an EventCounter gives its increment or its mean, and nothing for the mean of nothing" {
	counters "$(counter 1 '"Increment":7,"CounterType":"Sum"')" \
		"$(counter 2 '"Mean":-1.5,"Count":2,"CounterType":"Mean"')" \
		"$(counter 3 '"Mean":0,"Count":0,"CounterType":"Mean"')" \
		"$(counter 4 '"Mean":"NaN","Count":1,"CounterType":"Mean"')"
	assert_table 'time_ms|provider|name|tags|value|unit' '1.0000|My|c|k:v|7|MB' \
		'2.0000|My|c|k:v|-1.5|MB' '4.0000|My|c|k:v||MB'
	run counter-filter --from 2 --to 3 events.tsv
	assert_cells value -1.5
}

@test "a counter gives its increment, and a gauge and an up-down counter their level" {
	counters "$(meter 1 CounterRateValuePublished '"rate":"","value":"90"')" \
		"$(meter 2 CounterRateValuePublished '"rate":"3","value":"93"')" \
		"$(meter 3 GaugeValuePublished '"lastValue":"1E-05"')" \
		"$(meter 4 UpDownCounterRateValuePublished '"rate":"-2","value":"5"')" \
		"$(meter 5 UpDownCounterRateValuePublished '"rate":"-2"')" \
		"$(meter 6 GaugeValuePublished '"lastValue":"-Infinity"')"
	assert_cells 'provider name value unit' 'M|i|3|s' 'M|i|0.00001|s' 'M|i|5|s' 'M|i|-2|s' 'M|i||s'
	counters "$(meter 1 GaugeValuePublished '"lastValue":"1,5"')"
	assert_trouble 'events.tsv:3: payload: "1,5" is not a number'
}

@test "a histogram gives its quantiles, sum and count" {
	counters "$(meter 1 HistogramValuePublished '"quantiles":"0.5=2;0.95=3.5;0.999=4","count":9,"sum":20.5')" \
		"$(meter 2 HistogramValuePublished '"quantiles":"","count":0,"sum":0')"
	assert_cells 'tags value unit' 'statistic=p50|2|s' 'statistic=p95|3.5|s' 'statistic=p99.9|4|s' \
		'statistic=sum|20.5|s' 'statistic=count|9|' 'statistic=sum|0|s' 'statistic=count|0|'
}

@test "the thread pool's adjustments have their reasons" {
	counters "1 1 55 $(fields NewWorkerThreadCount=3 Reason=6)" \
		"2 1 55 $(fields NewWorkerThreadCount=4 Reason=8)" "3 1 55 $(fields NewWorkerThreadCount=5 Reason=9)"
	assert_cells 'name tags value' 'threadpool-adjustment|reason=starvation|3' \
		'threadpool-adjustment|reason=cooperative-blocking|4' 'threadpool-adjustment|reason=9|5'
}

@test "values that the runtime withheld are an error, and a meter that is absent is a warning" {
	value=$(meter 5 GaugeValuePublished '"lastValue":"1"')
	counters "$(meter 1 TimeSeriesLimitReached)" "$value"
	assert_trouble 'more sets of tags than the runtime follows'
	counters "$(meter 1 MultipleSessionsNotSupportedError)" "$value"
	assert_trouble 'another tool was reading the meters'
	counters "$(meter 1 Message '"Message":"Parsed~metric:~Typo"')" \
		"$(meter 1 Message '"Message":"Parsed~metric:~M"')" "$(meter 2 BeginInstrumentReporting)" \
		"$(meter 3 InitialInstrumentEnumerationComplete)" "$(meter 4 MultipleSessionsNotSupportedError)" "$value"
	assert_success
	assert_equal "$stderr" 'counter-filter: events.tsv: the process had no meter named "Typo"'
}

@test "a trace without counters is an error" {
	run --separate-stderr counter-filter "$SAMPLES/base/1.nettrace.zst"
	assert_trouble 'no counters; record for over a second'
}

@test "the tags of a meter and of its instrument come before those of a value" {
	counters "$(meter 1 BeginInstrumentReporting '"instrumentTags":"","meterTags":"db=a","instrumentId":1')" \
		"$(meter 1 BeginInstrumentReporting '"instrumentTags":"k=v","meterTags":"db=b","instrumentId":2')" \
		"$(meter 2 GaugeValuePublished '"lastValue":"90","instrumentId":2' | sed 's/"tags":"/&x=y/')" \
		"$(meter 2 GaugeValuePublished '"lastValue":"10","instrumentId":1')"
	assert_cells 'tags value' 'db=b,k=v,x=y|90' 'db=a|10'
}
