// A delayed job is retried after a backoff, and its id holds off duplicates until that expires.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Queue, QueueEvents, Worker } from "bullmq";

const { hostname: host, port } = new URL(process.argv[2]);
const options = { connection: { host, port: Number(port) } };
const queue = new Queue("mail", options);
const events = new QueueEvents("mail", options);
await events.waitUntilReady();

const jobOptions = { delay: 100, attempts: 2, backoff: 50, deduplication: { id: "welcome", ttl: 60_000 } };
const job = await queue.add("send", { to: "a" }, jobOptions);
assert.equal((await queue.add("send", { to: "b" }, jobOptions)).id, job.id);
assert.equal(await job.getState(), "delayed");

const worker = new Worker("mail", async ({ attemptsMade, data }) => {
  if (attemptsMade === 0) throw new Error("try again");
  return data.to;
}, options);
assert.equal(await job.waitUntilFinished(events, 20_000), "a");
assert.ok(Date.now() - job.timestamp >= 150);

// The rate limit is a key, and the next job waits for its TTL.
await worker.close();
const start = Date.now();
await queue.rateLimit(200);
await queue.add("send", { to: "c" });
const limited = new Worker("mail", async () => Date.now() - start, { ...options, limiter: { max: 1, duration: 200 } });
const [, waited] = await once(limited, "completed");
assert.ok(waited >= 199, `waited only ${waited} ms`);
assert.deepEqual(await queue.getJobCounts("completed", "failed", "delayed"), { completed: 2, failed: 0, delayed: 0 });

await Promise.all([limited.close(), events.close(), queue.close()]);
console.log("passed");
