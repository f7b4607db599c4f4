"""ttlcheck func -- python3 examples/seconds.py"""
import sys


def seconds(nanoseconds: int) -> int:
    return max(1, -(-nanoseconds // 1_000_000_000))


for line in sys.stdin:
    print(seconds(int(line)), flush=True)
