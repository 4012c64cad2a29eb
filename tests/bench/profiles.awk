# Writes a profile of a tree in which node N calls 3N-1, 3N and 3N+1. Set with -v: format, count,
# and slower, the extra samples of the last node in a cpuprofile.
function parent(node) { return int((node + 1) / 3) }
function callee(node, i) { return 3 * node - 1 + i }
function code(node) { return node == count ? functions : node % functions }
function name(number) { return number == functions ? "slow" : "step" number }
function comma(i) { return i > 1 ? "," : "" }

function call_frame(node) {
	printf "{\"id\":%d,\"callFrame\":{\"functionName\":\"%s\",\"url\":\"file:///app/m%d.js\",\"lineNumber\":%d}",
		node, node == 1 ? "(root)" : name(code(node)), code(node) % 50, code(node)
}

function cpuprofile(node, i, samples) {
	printf "{\"nodes\":["
	for (node = 1; node <= count; node++) {
		printf "%s", comma(node)
		call_frame(node)
		printf ",\"children\":["
		for (i = 0; i < 3 && callee(node, i) <= count; i++)
			printf "%s%d", comma(i + 1), callee(node, i)
		print "]}"
	}
	samples = 2 * count
	printf "],\"startTime\":0,\"samples\":["
	for (i = 1; i <= samples + slower; i++)
		printf "%s%d", comma(i), (i > samples ? count : 2 + i % (count - 1))
	printf "],\"timeDeltas\":["
	for (i = 1; i <= samples + slower; i++)
		printf "%s100", comma(i)
	print "]}"
}

function heap_node(node, i) {
	call_frame(node)
	printf ",\"selfSize\":64,\"children\":[\n"
	for (i = 0; i < 3 && callee(node, i) <= count; i++) {
		printf "%s", comma(i + 1)
		heap_node(callee(node, i))
	}
	printf "]}"
}

function path(node) { return (node > 1 ? path(parent(node)) "," : "") code(node) }

function events(node, i) {
	printf "%s{\"type\":\"O\",\"frame\":%d,\"at\":%d}\n", comma(node), code(node), ++time
	for (i = 0; i < 3 && callee(node, i) <= count; i++)
		events(callee(node, i))
	printf ",{\"type\":\"C\",\"frame\":%d,\"at\":%d}\n", code(node), ++time
}

function speedscope(i) {
	printf "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\"shared\":{\"frames\":["
	for (i = 0; i <= functions; i++)
		printf "%s{\"name\":\"%s\",\"file\":\"app.py\",\"line\":%d}\n", comma(i + 1), name(i), i
	printf "]},\"profiles\":[{\"type\":\"%s\",\"name\":\"main\",\"unit\":\"milliseconds\",", format
	if (format == "evented") {
		printf "\"events\":["
		events(1)
	} else {
		printf "\"samples\":["
		for (i = 1; i <= count; i++)
			printf "%s[%s]\n", comma(i), path(i)
		printf "],\"weights\":["
		for (i = 1; i <= count; i++)
			printf "%s10", comma(i)
	}
	print "]}]}"
}

# Each call is one of the file's arcs, so its functions call each other in many cycles.
function callgrind(node, i, cost, calls) {
	print "# callgrind format\nversion: 1\npositions: line\nevents: Ir\n\nfl=app.c"
	for (node = count; node >= 1; node--) {
		printf "fn=%s\n1 100\n", node == 1 ? "main" : name(code(node))
		cost[node] = 100
		for (i = 0; i < 3 && callee(node, i) <= count; i++) {
			printf "cfn=%s\ncalls=1 1\n2 %d\n", name(code(callee(node, i))), cost[callee(node, i)]
			cost[node] += cost[callee(node, i)]
		}
	}
	printf "\ntotals: %d\n", 100 * count
}

# As `jfr print --json` writes it.
function jfr(i, node) {
	print "{\"recording\":{\"events\":["
	for (i = 1; i <= count; i++) {
		printf "%s{\"type\":\"jdk.ExecutionSample\",\"values\":{\"startTime\":\"2026-01-01T00:%02d:%05.2fZ\",",
			comma(i), i / 6000, i % 6000 / 100
		printf "\"sampledThread\":{\"osThreadId\":7,\"javaName\":\"main\"},\"stackTrace\":{\"frames\":["
		for (node = i; node >= 1; node = parent(node))
			printf "{\"method\":{\"type\":{\"name\":\"app/Main\"},\"name\":\"%s\"},\"lineNumber\":3}%s",
				name(code(node)), comma(node)
		print "]}}}"
	}
	print "]}}"
}

BEGIN {
	functions = count / 20
	if (format == "cpuprofile") {
		cpuprofile()
	} else if (format == "heapprofile") {
		printf "{\"head\":"
		heap_node(1)
		print ",\"samples\":[]}"
	} else if (format == "callgrind") {
		callgrind()
	} else if (format == "jfr") {
		jfr()
	} else {
		speedscope()
	}
}
