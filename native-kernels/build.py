#!/usr/bin/env python3
"""Compiles the kernels to the PTX that the jar carries. It installs NVIDIA's compiler on first use."""

import argparse
import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
PTX = HERE.parent / "src/main/resources/vistac/kernel/cuda/kernels.ptx"
TOOLS = HERE / ".tools"
VERSION = "12.0.76"  # the oldest of CUDA 12, so that every driver for CUDA 12 or later reads its PTX
CARDS = ["sm_60", "sm_75", "sm_80", "sm_90"]


def install() -> None:
    installer = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
    if installer is None:
        sys.exit("NVIDIA's compiler is installed with micromamba, mamba or conda, and none is on the PATH.")
    packages = [f"cuda-nvrtc={VERSION}", f"cuda-nvcc-tools={VERSION}"]
    place = ["--prefix", str(TOOLS), "--override-channels", "--channel", "conda-forge"]
    subprocess.run([installer, "create", "--yes", "--quiet", *place, *packages], check=True)


def compile_kernels() -> bytes:
    nvrtc = ctypes.CDLL(str(TOOLS / "lib/libnvrtc.so.12"))
    source = "".join(f'#include "{file.name}"\n' for file in sorted(HERE.glob("*.cu")))
    program = ctypes.c_void_p()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"kernels.cu", 0, None, None)

    def output(kind: str) -> bytes:
        size = ctypes.c_size_t()
        getattr(nvrtc, f"nvrtcGet{kind}Size")(program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{kind}")(program, text)
        return text.value

    options = [b"--gpu-architecture=compute_60", b"--std=c++17", b"--include-path=" + os.fsencode(HERE)]
    status = nvrtc.nvrtcCompileProgram(program, len(options), (ctypes.c_char_p * len(options))(*options))
    if status != 0 or output("ProgramLog"):  # a warning fails too
        sys.exit(output("ProgramLog").decode())
    return output("PTX")


def refuse_spills() -> None:
    strict = ["--warn-on-spills", "--warn-on-local-memory-usage", "--warning-as-error"]
    for card in CARDS:
        subprocess.run([TOOLS / "bin/ptxas", f"--gpu-name={card}", *strict, "-o", os.devnull, PTX], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the PTX is not current")
    check = parser.parse_args().check
    if not (TOOLS / "bin/ptxas").exists():
        install()
    ptx = compile_kernels()
    if not check:
        PTX.write_bytes(ptx)
    elif PTX.read_bytes() != ptx:
        sys.exit(f"{PTX.name} does not match its source; run native-kernels/build.py")
    refuse_spills()


if __name__ == "__main__":
    main()
