// Node loads this before the job's own code, with a call of `record` appended.
"use strict";

// @ts-ignore: Node's own types are not installed.
const [folder, load] = [__dirname, require];
const node = load("process");

/** @typedef {(error: Error | null, result: {profile: object}) => void} Answer */

/** @param {string} subject @param {number} hertz */
function record(subject, hertz) {
	const session = new (load("inspector").Session)();
	const stem = `${folder}/trace.${node.pid}.${load("worker_threads").threadId}`;
	const ofHeap = subject === "allocations";

	session.connect();
	if (ofHeap) {
		session.post("HeapProfiler.startSampling", {
			includeObjectsCollectedByMajorGC: true,
			includeObjectsCollectedByMinorGC: true,
		});
	} else {
		session.post("Profiler.enable");
		session.post("Profiler.setSamplingInterval", { interval: Math.round(1e6 / hertz) });
		session.post("Profiler.start");
	}
	/** @type {Answer} */
	const save = (error, result) => {
		const path = `${stem}.${ofHeap ? "heap" : "cpu"}profile`;
		if (!error) load("fs").writeFileSync(path, JSON.stringify(result.profile));
	};
	// A session within the process answers at once.
	node.on("exit", () => session.post(ofHeap ? "HeapProfiler.stopSampling" : "Profiler.stop", save));
}
