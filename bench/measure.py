"""Runs a command, and writes its wall time, processor time and peak memory as JSON to descriptor 3.

Node cannot ask the system for a child's resource use.
"""
import json
import os
import sys
import time

os.set_inheritable(3, False)
started = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ)
_, status, usage = os.wait4(child, 0)
seconds = time.perf_counter() - started
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
processor = usage.ru_utime + usage.ru_stime
os.write(3, json.dumps({"seconds": seconds, "processor": processor, "bytes": peak}).encode())
sys.exit(os.waitstatus_to_exitcode(status))
