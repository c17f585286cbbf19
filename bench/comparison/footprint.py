"""Runs a command, and prints its seconds and its peak memory in MiB.

A child starts out with its parent's peak, so the parent must be a process as small as this one.
"""

import os
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
    _, status, usage = os.wait4(child, 0)
    print(time.perf_counter() - start, usage.ru_maxrss / 1024)
    sys.exit(os.waitstatus_to_exitcode(status))
