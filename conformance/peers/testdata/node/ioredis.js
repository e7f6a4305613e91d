// A script shortens a lease, and a subscriber hears of its expiry.
import assert from "node:assert/strict";
import { once } from "node:events";
import Redis from "ioredis";

const client = new Redis(process.argv[2]);
const listener = client.duplicate();
client.defineCommand("renew", {
  numberOfKeys: 1,
  lua: "return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('PEXPIRE', KEYS[1], ARGV[2]) or 0",
});

await client.config("SET", "notify-keyspace-events", "Ex");
await listener.subscribe("__keyevent@0__:expired");
const expired = once(listener, "message");

const [[, set], [, ttl]] = await client.multi().set("lease", "me", "EX", 60, "NX").ttl("lease").exec();
assert.deepEqual([set, ttl], ["OK", 60]);
assert.equal(await client.renew("lease", "another", 20), 0);
assert.equal(await client.renew("lease", "me", 20), 1);
assert.deepEqual(await expired, ["__keyevent@0__:expired", "lease"]);
assert.equal(await client.pttl("lease"), -2);

await Promise.all([client.quit(), listener.quit()]);
console.log("passed");
