"""The quota counts files that have been deleted and are still held."""

import ctypes
import mmap
import os
import sys

import pytest

from checker.runner import scratch

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def test_a_deleted_file_that_is_only_mapped_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "SCRATCH_BYTES", 2**20)
    quota, libc = scratch.Quota(tmp_path), ctypes.CDLL(None)
    libc.mmap.restype = ctypes.c_void_p

    def is_noticed():
        return any(quota.is_exceeded_by(os.getpid()) for _ in range(scratch.LOOKS_PER_MAP))

    with (tmp_path / "hidden").open("w+b") as file:
        file.truncate(4096)
        # Python's own mmap would keep a descriptor open.
        address = libc.mmap(None, 4096, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)
    assert not is_noticed()
    (tmp_path / "hidden").unlink()
    assert is_noticed()
    libc.munmap(ctypes.c_void_p(address), 4096)
    assert not is_noticed()
