// One field of a session expires, and a subscriber hears of it.
import assert from "node:assert/strict";
import { createClient } from "redis";

const client = await createClient({ url: process.argv[2] }).connect();
const listener = await client.duplicate().connect();

await client.configSet("notify-keyspace-events", "Eh");
let hear;
const expired = new Promise((resolve) => (hear = resolve));
await listener.subscribe("__keyevent@0__:hexpired", hear);

await client.hSet("session", { token: "t", theme: "dark" });
assert.deepEqual(await client.hGetEx("session", "token", { expiration: { type: "PX", value: 20 } }), ["t"]);
assert.equal(await expired, "session");
assert.deepEqual({ ...(await client.hGetAll("session")) }, { theme: "dark" });
assert.deepEqual(await client.hTTL("session", ["token", "theme"]), [-2, -1]);

await Promise.all([client.close(), listener.close()]);
console.log("passed");
