"""A lock that is extended and then lost, and an optimistic transaction that the change of owner aborts."""
import sys

import redis

r = redis.Redis.from_url(sys.argv[1])

holder, rival = r.lock("job", timeout=60), r.lock("job", timeout=60)
assert holder.acquire()
assert not rival.acquire(blocking=False)
assert holder.extend(60)
assert 60 < r.ttl("job") <= 120

with r.pipeline() as transaction:
    assert r.pexpire("job", 200, lt=True)
    transaction.watch("job")
    assert rival.acquire(blocking_timeout=10)
    transaction.multi()
    transaction.set("result", 1)
    try:
        transaction.execute()
    except redis.WatchError:
        pass
assert not r.exists("result")
assert rival.owned() and not holder.owned()
rival.release()
print("passed")
