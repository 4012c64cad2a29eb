// usage: node browser.js FILE STEP...
// Opens a local file in headless Chromium and takes each step with a real mouse and keyboard.
// A step is a verb from `verbs` and its argument, such as "click #reset". An error in the page,
// or a request for anything but the file, fails the run.
"use strict";

// @ts-ignore: Node's own types are not installed.
const [fs, os, url, node, { spawn }] = ["fs", "os", "url", "process", "child_process"].map(require);

const profile = fs.mkdtempSync(`${os.tmpdir()}/browser-`);
const address = url.pathToFileURL(node.argv[2]).href;
const flags = [
	"--headless",
	"--disable-gpu",
	"--disable-quic",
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

/** @param {unknown} reason */
function fail(reason) {
	console.error(reason);
	node.exitCode = 1;
}

/**
 * A message of the DevTools protocol.
 * @param {any} message
 */
function receive({ id, method, params, result, error }) {
	if (error) fail(error.message);
	if (method === "Runtime.exceptionThrown") fail(params.exceptionDetails.exception.description);
	if (method === "Network.requestWillBeSent" && params.request.url !== address)
		fail(`the page asked for ${params.request.url}`);
	waiting.get(id ?? method)?.(result);
}

/** @param {string} method @returns {Promise<any>} */
function send(method, params = {}) {
	browser.stdio[3].write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
	return new Promise((resolve) => waiting.set(lastId, resolve));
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

/** @type {Record<string, (argument: string) => Promise<unknown>>} */
const verbs = {
	hover: (target) => pointAt(target),
	click: (target) => press(target, 0.5, 0.5),
	drag: (target) => press(target, 0.4, 0.6),
	type: (text) => send("Input.insertText", { text }),
	key: (key) => send("Input.dispatchKeyEvent", { type: "keyDown", key }),
	print: async (expression) => console.log(await evaluate(expression)),
	read: (target) => verbs.print(`${findAll(target)}.map((e) => e.textContent).join("|")`),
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

async function visit() {
	const { targetId } = await send("Target.createTarget", { url: "about:blank" });

	({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
	await verbs.size("1200 800");
	for (const domain of ["Page", "Runtime", "Network"]) await send(`${domain}.enable`);

	const loaded = new Promise((resolve) => waiting.set("Page.loadEventFired", resolve));
	await send("Page.navigate", { url: address });
	await loaded;
	for (const step of node.argv.slice(3)) {
		const [verb, ...words] = step.split(" ");
		await verbs[verb](words.join(" "));
		await evaluate("new Promise((done) => requestAnimationFrame(done))");
	}
}

browser.stdio[4].setEncoding("utf8").on("data", (/** @type {string} */ text) => {
	const messages = (unread + text).split("\0");
	unread = messages.pop() ?? "";
	for (const message of messages) receive(JSON.parse(message));
});
browser.on("exit", (/** @type {number | null} */ status) => {
	if (status !== 0) fail("Chromium failed");
	fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
});
visit()
	.catch(fail)
	.finally(() => {
		sessionId = undefined;
		send("Browser.close");
	});
