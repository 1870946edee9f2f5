// A reference handler for the host's `tessie_charge_request` IPC task. Linux only.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import { open, rename, writeFile } from "node:fs/promises";

const FAILED = JSON.stringify({
  schema_version: 1,
  error: {
    code: "charge_handler_failed",
    message: "charge-poll gave no reply. Run `charge-status check` on the host; never repeat a command by hand on this alone.",
  },
});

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
  /** @type {string} */
  const reply = await new Promise((resolve) => {
    // No timeout: a poll ends within 200 s, and killing one could leave a command uncertain.
    const child = execFile(binary, ["request", `--config=${config}`, `--source=${folder}`], (error, stdout, stderr) => {
      // Holds and overrides, which charge-poll has already made safe to print.
      if (stderr) console.error(`tessie_charge_request: ${stderr.trimEnd()}`);
      resolve(error ? FAILED : stdout);
    });
    // It may refuse before it has read its input.
    child.stdin?.on("error", () => {}).end(JSON.stringify({ type, requestId, sessionName, payload }));
  });
  logRefusal(reply);

  // An agent can write in its group's folder, so hold the results folder open and follow no link.
  const results = await open(`${dataDir}/ipc/${folder}/input-${sessionName}`, constants.O_DIRECTORY | constants.O_NOFOLLOW);
  try {
    const held = `/proc/self/fd/${results.fd}`;
    const staged = `${held}/.${randomUUID()}.tmp`;
    await writeFile(staged, reply, { flag: "wx", mode: 0o644 });
    await rename(staged, `${held}/_script_result_${requestId}.json`);
  } finally {
    await results.close();
  }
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
