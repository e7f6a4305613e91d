// The npm packages that start a redis-server do so with the program at a path, and report a port that is taken.
import assert from "node:assert/strict";
import Redis from "ioredis";
import { RedisMemoryServer } from "redis-memory-server";
import RedisServer from "redis-server";

const [bin, dir] = process.argv.slice(2);
process.chdir(dir);

async function countRun(port) {
  const client = new Redis(port, "127.0.0.1");
  const runs = await client.incr("runs");
  await client.quit();
  return runs;
}

const inMemory = new RedisMemoryServer({ binary: { systemBinary: bin } });
const port = await inMemory.getPort();
assert.equal(await countRun(port), 1);
await assert.rejects(new RedisServer({ bin, port }).open(), /Address already in use/);
await inMemory.stop();

// The first saved nothing. This one saves when it is closed, and loads when it is opened again.
const server = new RedisServer({ bin, port });
for (const runs of [1, 2]) {
  await server.open();
  assert.equal(await countRun(port), runs);
  await server.close();
}
console.log("passed");
