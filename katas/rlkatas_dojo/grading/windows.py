"""Windows cannot kill a process group, so a job object ends what a learner's code started."""

import ctypes
import sys

EXTENDED_LIMITS, KILL_ON_JOB_CLOSE = 9, 0x2000


def end_children_with_this_process() -> None:
    """Join a new job. Only this process holds it open, so it closes however this process ends."""
    if sys.platform == "win32":
        kernel, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = handle
        job = handle(kernel.CreateJobObjectW(None, None))
        # A JOBOBJECT_EXTENDED_LIMIT_INFORMATION of 64-bit Windows, all zero but for LimitFlags.
        limits = (ctypes.c_uint32 * 36)(0, 0, 0, 0, KILL_ON_JOB_CLOSE)
        kernel.SetInformationJobObject(job, EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, handle(kernel.GetCurrentProcess()))
