// Runs the binary beside this file, for callers of `node /app/shared/memory-budget-cli.mjs`.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const binary = fileURLToPath(new URL("memory-budget-cli", import.meta.url));
// argv0 lets --verify-install check the path by which this file was reached.
const { status, signal, error } = spawnSync(binary, process.argv.slice(2), {
  stdio: "inherit",
  argv0: process.argv[1],
});
if (status === null) {
  const cause = error?.message ?? `killed by ${signal}`;
  console.error(`memory-budget-cli: ${cause}; check that ${binary} is installed and can run`);
}
process.exitCode = status ?? 1;
