"""The system calls that a confined submission may make, enforced by seccomp.

The list says what is allowed, so a call that a later kernel adds is refused. Left out on purpose: new
sockets, processes and programs, tracing, priorities, IPC, keyrings, links and changes to files' metadata.
So is whatever could hold a file open out of the checker's sight, and so outside the scratch folder's quota.
"""

import ctypes
import errno
import functools
import os
import sys
from collections.abc import Iterator

LIBSECCOMP = "libseccomp.so.2"
ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile copy_file_range
    close dup dup2 dup3 pipe pipe2 flock fsync fdatasync ftruncate fadvise64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    sendto recvfrom recvmsg shutdown getsockname getpeername getsockopt
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd2
    brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    restart_syscall pause alarm setitimer getitimer nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit setrlimit sysinfo uname getrandom
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getgroups umask
"""

# From seccomp.h and the kernel's headers; the same on x86_64 and aarch64.
ALLOW, RETURN_ERRNO, MASKED_EQUAL = 0x7FFF0000, 0x00050000, 7
SET_SECCOMP, FILTER_MODE = 22, 2
THREAD_SHARING_FILES, UNIX_FAMILY, STREAM, SOCKET_TYPE = 0x10400, 1, 1, 0xF
SET_FLAGS = 4
# Duplicate, read and set flags, lock. Others can have the kernel signal another process.
FCNTL_COMMANDS = (0, 1030, 1, 2, 3, 5, 6, 7)
# Ask about a terminal or waiting bytes, and set blocking or inheritance.
IOCTL_COMMANDS = (0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)


class Condition(ctypes.Structure):
    """libseccomp's scmp_arg_cmp."""

    _fields_ = (
        ("argument", ctypes.c_uint),
        ("comparison", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    )


def call_libc(name: str, *arguments: int | bytes) -> int:
    """Call a C function whose arguments are all words or pointers, and raise OSError if it fails."""
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_library(None), name)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def unavailable_reason() -> str | None:
    """Why this Linux machine cannot filter system calls, or None if it can."""
    try:
        _shared_filter()
    except OSError:
        return "confinement needs libseccomp (on Debian and Ubuntu, the package libseccomp2)"
    try:
        call_libc("prctl", SET_SECCOMP, FILTER_MODE, 0, 0, 0)
    except OSError as error:
        # Only a kernel that has filters gets far enough to notice that we passed none.
        if error.errno == errno.EFAULT:
            return None
    return "confinement needs a kernel with seccomp filters"


def restrict() -> None:
    """From now on, any call that the rules do not name fails with PermissionError."""
    rules = _shared_filter()
    for name in "kill", "tgkill":
        _add(rules, ALLOW, name, [_argument(0, os.getpid())])
    _check(_library(LIBSECCOMP).seccomp_load(rules))


@functools.cache
def _shared_filter() -> ctypes.c_void_p:
    """The rules that are the same for every process, which forks inherit ready-made."""
    seccomp = _library(LIBSECCOMP)
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(RETURN_ERRNO | errno.EPERM))
    for rule in _rules():
        _add(rules, *rule)
    return rules


def _add(rules: ctypes.c_void_p, action: int, name: str, conditions: list[Condition]) -> None:
    seccomp = _library(LIBSECCOMP)
    number = seccomp.seccomp_syscall_resolve_name(name.encode())
    if number >= 0:  # Not every processor has every call.
        array = (Condition * len(conditions))(*conditions)
        _check(seccomp.seccomp_rule_add_array(rules, action, number, len(array), array))


def _rules() -> Iterator[tuple[int, str, list[Condition]]]:
    if sys.platform != "linux":
        raise NotImplementedError
    for name in ALLOWED.split():
        yield ALLOW, name, []
    # Before Linux 6.2, Landlock lets a file be emptied by opening it with O_TRUNC but not for writing.
    for name, flags in ("open", 1), ("openat", 2):
        yield ALLOW, name, [_argument(flags, os.O_RDONLY, mask=os.O_ACCMODE | os.O_TRUNC)]
        yield ALLOW, name, [_argument(flags, os.O_WRONLY, mask=os.O_ACCMODE)]
        yield ALLOW, name, [_argument(flags, os.O_RDWR, mask=os.O_ACCMODE)]
    for name in "prlimit64", "sched_setaffinity":
        yield ALLOW, name, [_argument(0, 0)]
    for name, commands in ("fcntl", FCNTL_COMMANDS), ("ioctl", IOCTL_COMMANDS):
        for command in commands:
            yield ALLOW, name, [_argument(1, command)]
    yield ALLOW, "fcntl", [_argument(1, SET_FLAGS), _argument(2, 0, mask=os.O_ASYNC)]
    # asyncio needs a pair of sockets. A stream, unlike a datagram, can reach only its other end.
    yield ALLOW, "socketpair", [_argument(0, UNIX_FAMILY), _argument(1, STREAM, mask=SOCKET_TYPE)]
    # Threads only. seccomp cannot see clone3's flags; told that it is missing, the C library uses clone.
    yield ALLOW, "clone", [_argument(0, THREAD_SHARING_FILES, mask=THREAD_SHARING_FILES)]
    yield RETURN_ERRNO | errno.ENOSYS, "clone3", []
    # These do nothing and report success, so that shutil.copy works in the scratch folder.
    for name in "chmod", "fchmod", "fchmodat":
        yield RETURN_ERRNO, name, []


def _argument(position: int, value: int, mask: int = 0xFFFFFFFF) -> Condition:
    return Condition(position, MASKED_EQUAL, mask, value)


def _check(status: int) -> None:
    if status < 0:
        raise OSError(-status, f"cannot filter system calls: {os.strerror(-status)}")


@functools.cache
def _library(name: str | None) -> ctypes.CDLL:
    return ctypes.CDLL(name, use_errno=True)
