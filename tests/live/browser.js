// usage: node browser.js REQUESTS REPLIES
// Keeps one headless Chromium, and visits a local file for each request on a named pipe.
// A request is the file and then steps, each ending in a NUL; an empty one ends the browser.
// A step is a verb from `verbs` and its argument, such as "click #reset", and uses a real mouse,
// finger or keyboard. The reply is what the steps print. An error in the page, or a request for
// anything but the file, adds a line that starts with "ERROR".
"use strict";

// @ts-ignore: Node's own types are not installed.
const [fs, os, url, node, { spawn }] = ["fs", "os", "url", "process", "child_process"].map(require);

const profile = fs.mkdtempSync(`${os.tmpdir()}/browser-`);
const flags = [
	"--headless",
	"--disable-gpu",
	"--disable-quic",
	"--disable-back-forward-cache", // as for any large page, Back must load it again
	"--no-first-run",
	"--disable-sync",
	"--disable-background-networking",
	"--disable-component-update",
	"--hide-scrollbars",
	"--remote-debugging-pipe",
	`--user-data-dir=${profile}`,
	...(node.getuid() === 0 ? ["--no-sandbox"] : []),
];
const browser = spawn("chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });

/**
 * Who waits for the reply with a number, or for the event with a name.
 * @type {Map<number | string, Function>}
 */
const waiting = new Map();
let unread = "";
let lastId = 0;
/** @type {string | undefined} */
let sessionId;
let address = "";
let reply = "";

/** @param {unknown} reason */
function fail(reason) {
	reply += `ERROR ${reason}\n`;
}

/**
 * A message of the DevTools protocol.
 * @param {any} message
 */
function receive({ id, method, params, result, error }) {
	if (error) fail(error.message);
	if (method === "Runtime.exceptionThrown") fail(params.exceptionDetails.exception.description);
	if (method === "Network.requestWillBeSent" && !params.request.url.startsWith(address))
		fail(`the page asked for ${params.request.url}`);
	waiting.get(id ?? method)?.(result);
}

/** @param {string} method @returns {Promise<any>} */
function send(method, params = {}) {
	browser.stdio[3].write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
	return new Promise((resolve) => waiting.set(lastId, resolve));
}

/**
 * Does something that loads a page, and waits for that.
 * @param {() => Promise<unknown>} action
 */
async function load(action) {
	const loaded = new Promise((resolve) => waiting.set("Page.loadEventFired", resolve));
	await action();
	await loaded;
}

/** @param {string} expression */
async function evaluate(expression) {
	const settings = { expression, returnByValue: true, awaitPromise: true };
	const { result, exceptionDetails } = await send("Runtime.evaluate", settings);

	if (exceptionDetails) throw new Error(`${expression}: ${result.description}`);
	return result.value;
}

/**
 * An expression for the visible elements of "SELECTOR" or "SELECTOR=TEXT".
 * @param {string} target
 */
function findAll(target) {
	const [selector, text] = target.split("=").map((part) => JSON.stringify(part));
	return `[...document.querySelectorAll(${selector})]
		.filter((e) => e.checkVisibility() && e.textContent === ${text ?? "e.textContent"})`;
}

/**
 * Moves the mouse a part of the way across an element.
 * @param {string} target
 */
async function pointAt(target, across = 0.5, buttons = 0) {
	const box = await evaluate(`{
		const element = ${findAll(target)}[0];
		element.scrollIntoViewIfNeeded();
		element.getBoundingClientRect().toJSON();
	}`);
	const place = { x: box.x + box.width * across, y: box.y + box.height / 2 };
	const button = buttons ? "left" : "none";

	await send("Input.dispatchMouseEvent", { type: "mouseMoved", button, buttons, ...place });
	return { ...place, button: "left", clickCount: 1 };
}

/** @param {string} target @param {number} from @param {number} to */
async function press(target, from, to) {
	const start = await pointAt(target, from);
	await send("Input.dispatchMouseEvent", { type: "mousePressed", ...start });
	const end = await pointAt(target, to, 1);
	await send("Input.dispatchMouseEvent", { type: "mouseReleased", ...end });
}

/** @param {string} key */
async function pressKey(key) {
	const codes = new Map(Object.entries({ Tab: 9, Enter: 13, Backspace: 8, Escape: 27 }));
	const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
	const event = { key, windowsVirtualKeyCode: codes.get(key) };

	await send("Input.dispatchKeyEvent", { type: "keyDown", text, ...event });
	await send("Input.dispatchKeyEvent", { type: "keyUp", ...event });
}

/** @type {Record<string, (argument: string) => Promise<unknown>>} */
const verbs = {
	hover: (target) => pointAt(target),
	click: (target) => press(target, 0.5, 0.5),
	// "drag FROM TO TARGET", in parts of its width.
	drag(words) {
		const [from, to, ...target] = words.split(" ");
		return press(target.join(" "), Number(from), Number(to));
	},
	async tap(target) {
		const { x, y } = await pointAt(target);
		await send("Input.synthesizeTapGesture", { x, y, gestureSourceType: "touch" });
	},
	type: (text) => send("Input.insertText", { text }),
	async keys(keys) {
		for (const key of keys.split(" ")) await pressKey(key);
	},
	print: async (expression) => (reply += `${await evaluate(expression)}\n`),
	read: (target) => verbs.print(`${findAll(target)}.map((e) => e.textContent.trim()).join("|")`),
	// Leaves for another page, and comes back.
	async back() {
		const { currentIndex, entries } = await send("Page.getNavigationHistory");

		await load(() => send("Page.navigate", { url: "about:blank" }));
		await load(() => send("Page.navigateToHistoryEntry", { entryId: entries[currentIndex].id }));
	},
	async phone() {
		const metrics = { width: 390, height: 800, deviceScaleFactor: 1, mobile: true };

		await send("Emulation.setDeviceMetricsOverride", metrics);
		await send("Emulation.setTouchEmulationEnabled", { enabled: true });
		await load(() => send("Page.reload"));
	},
	scheme(value) {
		const features = [{ name: "prefers-color-scheme", value }];
		return send("Emulation.setEmulatedMedia", { features });
	},
	size(size) {
		const [width, height, deviceScaleFactor = 1] = size.split(" ").map(Number);
		const metrics = { width, height, deviceScaleFactor, mobile: false };
		return send("Emulation.setDeviceMetricsOverride", metrics);
	},
	async screenshot(path) {
		fs.writeFileSync(path, (await send("Page.captureScreenshot")).data, "base64");
	},
};

/** @param {string[]} request */
async function visit([file, ...steps]) {
	const { targetId } = await send("Target.createTarget", { url: "about:blank" });
	// A second frame, for what the page does once it sees the first.
	const settled =
		"new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))";

	address = url.pathToFileURL(file).href;
	({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
	try {
		await verbs.size("1200 800");
		for (const domain of ["Page", "Runtime", "Network"]) await send(`${domain}.enable`);
		await load(() => send("Page.navigate", { url: address }));
		for (const step of steps) {
			const [verb, ...words] = step.split(" ");
			await evaluate(settled);
			await verbs[verb](words.join(" "));
		}
	} finally {
		sessionId = undefined;
		await send("Target.closeTarget", { targetId });
	}
}

async function serve() {
	const [requests, replies] = node.argv.slice(2);

	for (let request; (request = await fs.promises.readFile(requests, "utf8")); reply = "") {
		await visit(request.split("\0").slice(0, -1)).catch(fail);
		await fs.promises.writeFile(replies, reply);
	}
	send("Browser.close");
}

browser.stdio[4].setEncoding("utf8").on("data", (/** @type {string} */ text) => {
	const messages = (unread + text).split("\0");
	unread = messages.pop() ?? "";
	for (const message of messages) receive(JSON.parse(message));
});
browser.on("exit", () => fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 }));
serve();
