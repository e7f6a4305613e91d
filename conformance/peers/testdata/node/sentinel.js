// ioredis finds the master through a Sentinel, and follows a failover.
import assert from "node:assert/strict";
import { once } from "node:events";
import Redis from "ioredis";

const [host, port] = process.argv[2].split(":");
const client = new Redis({ sentinels: [{ host, port: Number(port) }], name: "mymaster" });
const sentinel = new Redis(Number(port), host);

await client.set("lease", "me", "EX", 60);
const first = client.stream.remotePort;
const back = once(client, "ready");
await sentinel.sentinel("FAILOVER", "mymaster");
await back;
assert.equal(await client.expire("lease", 90), 1);
assert.notEqual(client.stream.remotePort, first);

await Promise.all([client.quit(), sentinel.quit()]);
console.log("passed");
