"""Closes a seat's process in, before any of the submission runs."""

import ctypes
import os
import platform
import select
import signal
import socket
import struct
import sys
from contextlib import suppress
from functools import cache

SCRATCH_BYTES = 32_000_000
_CPU_SECONDS = 600

_THREAD, _MOUNTS, _IPC, _PIDS, _NETWORK = 0x10000, 0x20000, 0x8000000, 0x20000000, 0x40000000
_SYSTEM_CALLS = {
    # For each processor: its audit code, the number of `clone`, and the calls that are refused. Those start
    # a process or a namespace, take memory that no limit counts, or reach what no namespace
    # separates: fork and vfork, unshare, memfd_create, shmget, semget, msgget, the three calls for key
    # rings, socket and flock.
    "x86_64": (0xC000003E, 56, (57, 58, 272, 319, 29, 64, 68, 248, 249, 250, 41, 73)),
    "aarch64": (0xC00000B7, 220, (97, 279, 194, 190, 186, 217, 218, 219, 198, 32)),
}
_ABSENT = (425, 435, 447)
"""io_uring_setup, clone3 and memfd_secret, on any processor. Libraries fall back on older calls."""


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _system(call: str, *arguments: object) -> None:
    if getattr(_libc(), call)(*arguments):
        raise OSError(f"{call}: {os.strerror(ctypes.get_errno())}")


def fork_seats() -> None:
    """Start a seat for each socket that arrives on standard input. Returns only in those seats.

    This parent runs none of the submission and reads no seat's line, so it has no secret to pass on.
    """
    orders = socket.socket(fileno=0)
    _libc(), _filter()
    while lines := socket.recv_fds(orders, 1, 1)[1]:
        if os.fork() == 0:
            orders.detach()
            os.dup2(lines[0], 0)
            os.dup2(lines[0], 1)
            os.close(lines[0])
            separate()
            return
        os.close(lines[0])
        _reap()
    _reap()
    os._exit(0)


def _reap() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def separate() -> None:
    """Leave the other seats' processes, files and sockets behind, and then the right to do so."""
    _system("unshare", _MOUNTS | _IPC | _PIDS | _NETWORK)
    _system(
        "mount", b"tmpfs", b"/tmp", b"tmpfs", ctypes.c_ulong(0), b"size=%d,nr_inodes=5000" % SCRATCH_BYTES
    )
    if seat := os.fork():
        # This process stays outside, to end the seat when the arena hangs up.
        watch = select.poll()
        watch.register(0, select.POLLHUP)
        watch.register(os.pidfd_open(seat), select.POLLIN)
        watch.poll()
        os.kill(seat, signal.SIGKILL)
        os.waitpid(seat, 0)
        os._exit(0)
    os.setsid()
    _system("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))


def limit(megabytes: int, sandboxed: bool) -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_AS: megabytes << 20,
        resource.RLIMIT_CPU: _CPU_SECONDS,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 128,
    }
    if sandboxed:
        limits[resource.RLIMIT_NPROC] = 2048
    for kind, most in limits.items():
        # The system's own limit may be lower already, and macOS has none for memory.
        with suppress(ValueError):
            resource.setrlimit(kind, (most, most))
    os.nice(5)
    if sandboxed:
        rules = ctypes.create_string_buffer(_filter())
        program = struct.pack("HP", len(_filter()) // 8, ctypes.addressof(rules))
        _system("prctl", 22, ctypes.c_ulong(2), program)  # PR_SET_SECCOMP, SECCOMP_MODE_FILTER


@cache
def _filter() -> bytes:
    """A seccomp program that allows threads but no processes. A limit on their number doesn't bind root."""
    if platform.machine() not in _SYSTEM_CALLS:
        raise OSError(f"the sandbox doesn't know {platform.machine()} processors")
    processor, clone, refused = _SYSTEM_CALLS[platform.machine()]
    load, equal, at_least, has_bits = 0x20, 0x15, 0x35, 0x45
    allow, refuse, absent = ((0x06, 0, 0, verdict) for verdict in (0x7FFF0000, 0x50001, 0x50026))
    steps = [(load, 0, 0, 4), (equal, 1, 0, processor), refuse]
    steps += [(load, 0, 0, 0), (at_least, 0, 1, 1 << 30), refuse]
    for number in (*refused, *_ABSENT):
        steps += [(equal, 0, 1, number), absent if number in _ABSENT else refuse]
    steps += [(equal, 0, 3, clone), (load, 0, 0, 16), (has_bits, 1, 0, _THREAD), refuse, allow]
    return b"".join(struct.pack("HBBI", *step) for step in steps)
