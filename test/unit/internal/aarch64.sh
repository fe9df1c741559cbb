#!/usr/bin/env bash
# Usage: aarch64.sh BUILD LIBFFI
#
# Build the library for aarch64 in BUILD, and run the tests of its loops and mailboxes there under emulation.
set -euo pipefail
build=$1 libffi=$2

# Optimising the rest would only take time: the loops bring their own flags.
env -u MAKEFLAGS make -s -j2 BUILD="$build" CC=aarch64-linux-gnu-gcc CFLAGS=-O0 WERROR=1 \
    MPICC_OPENMPI= MPICC_MPICH= MPICC_ABI= \
    FFI_CFLAGS="-I$libffi/headers/usr/include/aarch64-linux-gnu" \
    FFI_LIBS="$libffi/library/usr/lib/aarch64-linux-gnu/libffi.so.8" \
    "$build/lib/libgangway.so" "$build/test/internal/loops" "$build/test/internal/tiles" \
    "$build/test/internal/mailboxes"

emulate() { qemu-aarch64 -L /usr/aarch64-linux-gnu "$build/test/internal/$1" "${@:2}"; }

# The three programs' tests count as one list.
{ emulate mailboxes && emulate tiles portable && emulate loops portable; } |
    awk '/^1\.\./ { count += substr($0, 4); next } 1; END { print "1.." count }'
