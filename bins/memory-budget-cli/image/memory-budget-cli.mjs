// Runs the binary beside this file, for callers of `node /app/shared/memory-budget-cli.mjs`.
// Starting Node is most of such a call's time, so nothing is imported until it is needed.

/** @type {NodeJS.Process & {execve?: (file: string, argv: string[]) => never}} */
const node = process;
const binary = decodeURIComponent(new URL("memory-budget-cli", import.meta.url).pathname);
// The binary gets this file's path as its own name, so that --verify-install can check that path.
const argv = node.argv.slice(1);

try {
  if (node.execve) {
    // Some versions of Node abort when execve fails, so the usual causes are looked for first.
    const fs = node.getBuiltinModule("node:fs");
    fs.accessSync(binary, fs.constants.X_OK);
    node.execve(binary, argv);
  }
  const { spawnSync } = await import("node:child_process");
  const run = spawnSync(binary, argv.slice(1), { stdio: "inherit", argv0: argv[0] });
  if (run.status === null) throw run.error ?? new Error(`killed by ${run.signal}`);
  node.exitCode = run.status;
} catch (error) {
  const cause = error instanceof Error ? error.message : error;
  console.error(`memory-budget-cli: ${cause}; check that ${binary} is installed and can run`);
  // Leaving at once keeps Node's warning that execve is experimental out of the diagnostic.
  node.exit(1);
}
