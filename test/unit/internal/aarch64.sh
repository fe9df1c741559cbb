#!/usr/bin/env bash
# Usage: aarch64.sh BUILD LIBFFI
#
# Build the library for aarch64 in BUILD, and run the tests of its loops there under emulation.
set -eu
build=$1 libffi=$2

# Optimising the rest would only take time: the loops bring their own flags.
env -u MAKEFLAGS make -s -j2 BUILD="$build" CC=aarch64-linux-gnu-gcc CFLAGS=-O0 WERROR=1 \
    MPICC_OPENMPI= MPICC_MPICH= MPICC_ABI= \
    FFI_CFLAGS="-I$libffi/headers/usr/include/aarch64-linux-gnu" \
    FFI_LIBS="$libffi/library/usr/lib/aarch64-linux-gnu/libffi.so.8" \
    "$build/lib/libgangway.so" "$build/test/internal/loops" "$build/test/internal/tiles" \
    "$build/test/internal/mailboxes"
qemu-aarch64 -L /usr/aarch64-linux-gnu "$build/test/internal/mailboxes" >&2
qemu-aarch64 -L /usr/aarch64-linux-gnu "$build/test/internal/tiles" portable >&2
exec qemu-aarch64 -L /usr/aarch64-linux-gnu "$build/test/internal/loops" portable
