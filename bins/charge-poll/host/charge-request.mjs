// A reference handler for the host's `tessie_charge_request` IPC task. Linux only.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import { open, rename, rm } from "node:fs/promises";

/** Any agent can leave tasks, so these bound what a flood of them costs the host. */
const MOST_RUNNING = 4;
const MOST_WAITING = 32;
/** A poll ends within 200 s. Told to stop, it may still wait 120 s for the answer to a command. */
const STOP_AFTER_MS = 210_000;
const KILL_AFTER_MS = STOP_AFTER_MS + 130_000;

const FAILED = refusal(
  "charge_handler_failed",
  "charge-poll gave no reply. Run `charge-status check` on the host; never repeat a command by hand on this alone.",
);
const BUSY = refusal("charge_handler_busy", "Too many charging requests are waiting, so this one was not run. Send it again later.");

/** @type {Set<import("node:child_process").ChildProcess>} */
const children = new Set();
/** @type {(() => void)[]} */
const waiting = [];
let running = 0;
/** Replies are published one at a time, so that a flood cannot use up the host's open files. */
let lastPublished = Promise.resolve();

// SIGTERM lets a child record a command that it has already sent.
process.once("exit", () => children.forEach((child) => child.kill("SIGTERM")));

/**
 * @typedef {object} Settings
 * @property {string} dataDir The host's DATA_DIR.
 * @property {string} binary The path of charge-poll.
 * @property {string} config The path of its config file.
 */

/**
 * Answers one task. The watcher must not await this: it handles one file at a time, and the
 * poll's own notice goes through it.
 *
 * @param {Record<string, unknown>} task The parsed task file.
 * @param {string} folder The group folder in which the watcher found it, never a field of the task.
 * @param {Settings} settings
 * @returns {Promise<boolean>} Whether a reply was published. It never rejects, since a rejection
 *   that nobody awaits would end the host.
 */
export function handleChargeRequest(task, folder, settings) {
  return answer(task, folder, settings).then(
    () => true,
    () => {
      console.error("tessie_charge_request: no reply, because its requestId, sessionName or results folder is unusable");
      return false;
    },
  );
}

/**
 * @param {Record<string, unknown>} task
 * @param {string} folder
 * @param {Settings} settings
 * @returns {Promise<void>}
 */
async function answer(task, folder, { dataDir, binary, config }) {
  const { type, requestId, sessionName, payload } = task;
  // These two become parts of a path.
  if (typeof requestId !== "string" || !/^[a-f0-9]{32}$/.test(requestId) || (sessionName !== "default" && sessionName !== "maintenance")) {
    throw new Error("unusable requestId or sessionName");
  }
  const args = ["request", `--config=${config}`, `--source=${folder}`];
  const reply = await inTurn(() => run(binary, args, { type, requestId, sessionName, payload }));
  logRefusal(reply);
  const published = lastPublished.then(() => publish(`${dataDir}/ipc/${folder}/input-${sessionName}`, requestId, reply));
  lastPublished = published.catch(() => {});
  await published;
}

/**
 * @param {() => Promise<string>} work
 * @returns {Promise<string>} Its reply, or a refusal if too much is waiting already.
 */
async function inTurn(work) {
  if (running < MOST_RUNNING) running += 1;
  else if (waiting.length < MOST_WAITING) await new Promise((resolve) => waiting.push(() => resolve(undefined)));
  else return BUSY;
  try {
    return await work();
  } catch {
    console.error("tessie_charge_request: charge-poll was not started, for want of resources or a payload that can be passed on");
    return FAILED;
  } finally {
    // The place goes straight to the next in line, so that no newcomer can take it too.
    const next = waiting.shift();
    if (next) next();
    else running -= 1;
  }
}

/**
 * @param {string} binary
 * @param {string[]} args
 * @param {Record<string, unknown>} request
 * @returns {Promise<string>} The reply, once the child has ended.
 */
function run(binary, args, request) {
  // This comes first because it can throw, on a deeply nested payload, and a child would then wait for ever.
  const input = JSON.stringify(request);
  return new Promise((resolve) => {
    const child = execFile(binary, args, (error, stdout, stderr) => {
      children.delete(child);
      timers.forEach(globalThis.clearTimeout);
      // Holds and overrides, which charge-poll has already made safe to print.
      if (stderr) console.error(`tessie_charge_request: ${stderr.trimEnd()}`);
      if (error?.code === "ENOENT") console.error(`tessie_charge_request: ${binary} is missing; mount it into this container`);
      else if (error) console.error(`tessie_charge_request: ${binary} failed: ${error.signal ?? error.code}`);
      resolve(error ? FAILED : stdout);
    });
    children.add(child);
    const timers = [
      globalThis.setTimeout(() => child.kill("SIGTERM"), STOP_AFTER_MS),
      globalThis.setTimeout(() => child.kill("SIGKILL"), KILL_AFTER_MS),
    ];
    // It may refuse before it has read its input.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/**
 * An agent can write in its group's folder, so this holds the results folder open and follows no link.
 *
 * @param {string} folder
 * @param {string} requestId
 * @param {string} reply
 * @returns {Promise<void>}
 */
async function publish(folder, requestId, reply) {
  const results = await open(folder, constants.O_DIRECTORY | constants.O_NOFOLLOW);
  const held = `/proc/self/fd/${results.fd}`;
  const staged = `${held}/.${randomUUID()}.tmp`;
  try {
    const file = await open(staged, "wx");
    // The agent is another user, and the host's umask must not shut it out.
    await file.chmod(0o644).then(() => file.writeFile(reply)).finally(() => file.close());
    await rename(staged, `${held}/_script_result_${requestId}.json`);
  } finally {
    await rm(staged, { force: true }).finally(() => results.close());
  }
}

/**
 * @param {string} code
 * @param {string} message
 * @returns {string}
 */
function refusal(code, message) {
  return JSON.stringify({ schema_version: 1, error: { code, message } });
}

/**
 * The agent's own script prints one fixed text for every error, so only this log gives the
 * operator a refusal's code.
 *
 * @param {string} reply
 * @returns {void}
 */
function logRefusal(reply) {
  const code = /^\{"schema_version":1,"error":\{"code":"([a-z_]+)"/.exec(reply)?.[1];
  if (code) console.error(`tessie_charge_request: refused: ${code}`);
}
