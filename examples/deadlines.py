"""ttlcheck watch -late 1s -zero any -negative any -- python3 examples/deadlines.py

A store in SQLite that filters on a deadline column of whole seconds.
"""
import math
import sqlite3
import sys
import time

db = sqlite3.connect(":memory:")
db.execute("create table cache (key text primary key, deadline integer)")


def put(key: str, nanoseconds: int) -> str:
    deadline = math.ceil(time.time() + nanoseconds / 1e9)
    db.execute("replace into cache values (?, ?)", (key, deadline))
    return "ok"


def get(key: str) -> str:
    rows = db.execute("select 1 from cache where key = ? and deadline > ?", (key, time.time()))
    return "hit" if rows.fetchone() else "miss"


for line in sys.stdin:
    verb, key, *ttl = line.split()
    print(put(key, int(ttl[0])) if verb == "set" else get(key), flush=True)
