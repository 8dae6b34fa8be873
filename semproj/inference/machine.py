"""Find the machine's cores and GPU, and run batches on them."""

import ctypes
import os
import platform
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from semproj.errors import InputError, ResourceError
from semproj.system.progress import warn

T = TypeVar("T")
R = TypeVar("R")
_CUBLAS = "cublas64_12.dll" if os.name == "nt" else "libcublas.so.12"
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3  # as in malloc.h
_MALLOC_MEGABYTES = {_M_TRIM_THRESHOLD: 256, _M_TOP_PAD: 64, _M_MMAP_THRESHOLD: 32}
_AVX512 = {"AVX512_SKX", "X86_V4"}  # numpy's old and new name for the same set
_may_load_encoder = True


class ModelNeededError(Exception):
    """A sentence is not in the cache, and this process may not load the model."""


def forbid_model() -> None:
    """Make this process raise `ModelNeededError` where it would load the encoder."""
    global _may_load_encoder
    _may_load_encoder = False


def check_may_load_encoder() -> None:
    if not _may_load_encoder:
        raise ModelNeededError


@cache
def tuned_ctranslate2() -> Any:
    """Import CTranslate2, after setting the variables that it reads as it loads."""
    import numpy as np

    # On Windows and macOS its wheel and torch's can each bring Intel's OpenMP, which then aborts.
    os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "True")
    # Packed weights slow the encoder down by more than they speed the translator up.
    os.environ.setdefault("CT2_PACKED_GEMM", "0")
    if _AVX512.intersection(np.show_config("dicts")["SIMD Extensions"].get("found", [])):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")  # it never chooses this by itself
    _keep_freed_memory()
    import ctranslate2

    return ctranslate2


def _keep_freed_memory() -> None:
    """Tell glibc to reuse large blocks, and not return each one to the system.

    CTranslate2 allocates and frees them at every step of decoding. Having the system clear them
    each time took a tenth of the time of translating.
    """
    if glibc := _glibc():
        for parameter, megabytes in _MALLOC_MEGABYTES.items():
            glibc.mallopt(parameter, megabytes * 2**20)


def release_freed_memory() -> None:
    """Return freed memory to the system. Each thread would otherwise keep the most it ever used."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


@cache
def _has_usable_gpu() -> bool:
    if not tuned_ctranslate2().get_cuda_device_count():
        return False
    try:  # CTranslate2 looks for this only at the first batch
        ctypes.CDLL(_CUBLAS, winmode=0)
    except OSError:
        warn(f"The GPU is not used: {_CUBLAS}, of CUDA 12, is not on the library path.")
        return False
    return True


@dataclass(frozen=True)
class Machine:
    """Where the work runs. On a CPU, the output is the same for any threads or scheduler."""

    device: str = "auto"
    threads: int | None = None
    scheduler: str | None = None

    @property
    def client(self) -> "Machine":
        """The machine for work that stays in this process. A cluster's device is its workers'."""
        return Machine("cpu") if self.scheduler else self

    @property
    def cores(self) -> int:
        from joblib import cpu_count  # heeds affinity and container quotas

        return self.threads or cpu_count()

    @property
    def ct2_device(self) -> str:
        if self.device not in ("auto", "cpu", "cuda"):
            raise InputError(f"Unknown device {self.device!r}. Give auto, cpu or cuda.")
        has_gpu = self.device != "cpu" and _has_usable_gpu()
        if self.device == "cuda" and not has_gpu:
            raise ResourceError("No usable CUDA GPU was found. Use --device cpu.")
        return "cuda" if has_gpu else "cpu"

    @property
    def replicas(self) -> int:
        """How many copies of a model run at once: on a CPU, one for each core, sharing weights."""
        return self.cores if self.ct2_device == "cpu" else 1

    @property
    def batch_factor(self) -> int:
        """A factor on batch sizes, which are chosen for one core. A GPU needs larger ones."""
        return 1 if self.ct2_device == "cpu" else 8

    def compute_type(self, *, half_is_safe: bool) -> str:
        """Return the fastest precision of the device. T5 overflows in half precision."""
        supported = tuned_ctranslate2().get_supported_compute_types(self.ct2_device)
        wanted = ["int8_float16"] if half_is_safe and self.ct2_device == "cuda" else []
        return next(name for name in [*wanted, "int8_float32", "float32"] if name in supported)


def length_sorted_batches(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Return indices in batches of at most `budget` padded tokens, longest first."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batches and (len(batches[-1]) + 1) * lengths[batches[-1][0]] <= budget:
            batches[-1].append(index)
        else:
            batches.append([index])
    return batches


@cache
def _pool(replicas: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(replicas, thread_name_prefix="semproj-model")


def after_fork(repair: Callable[[], None]) -> None:
    """Call `repair` in every forked process, which has this one's objects but not its threads."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=repair)


after_fork(_pool.cache_clear)


def map_batches(
    run: Callable[[list[T]], list[R]],
    items: Sequence[T],
    batches: list[list[int]],
    replicas: int,
    advance: Callable[[int], None],
) -> list[R]:
    """Call `run` on each batch of items, in threads, and return the results in the items' order."""
    futures = [
        _pool(replicas).submit(_halving, run, [items[index] for index in batch])
        for batch in batches
    ]
    results: dict[int, R] = {}
    try:
        for batch, future in zip(batches, futures, strict=True):
            results.update(zip(batch, future.result(), strict=True))
            advance(len(batch))
    finally:
        for future in futures:
            future.cancel()
    return [results[index] for index in range(len(items))]


def _halving(run: Callable[[list[T]], list[R]], batch: list[T]) -> list[R]:
    """Run a batch, or its two halves if the GPU has too little memory for it."""
    try:
        return run(batch)
    except RuntimeError as error:
        if "out of memory" in str(error) and len(batch) > 1:
            middle = len(batch) // 2
            return _halving(run, batch[:middle]) + _halving(run, batch[middle:])
        check_not_gpu(error)
        raise


def check_not_gpu(error: Exception) -> None:
    """Raise a plain message if the error came from the GPU."""
    if any(word in str(error).lower() for word in ("cuda", "cublas", "cudnn")):
        raise ResourceError(f"The GPU failed ({error}). Use --device cpu.") from None
