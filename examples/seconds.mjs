// ttlcheck func -- node examples/seconds.mjs
import { createInterface } from "node:readline";

/** @type {(nanoseconds: bigint) => bigint} A number would lose nanoseconds after 104 days. */
const seconds = (nanoseconds) => (nanoseconds > 0n ? (nanoseconds + 999_999_999n) / 1_000_000_000n : 1n);

for await (const line of createInterface({ input: process.stdin })) {
  console.log(String(seconds(BigInt(line))));
}
