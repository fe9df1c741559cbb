# shellcheck shell=bash disable=SC2154 # ci/install sets prefix and scratch.
# An MPI that has the standard ABI of MPI 5.

install_mpi_abi() {
    local tool
    conda_create mpich=5.0.2
    mkdir "$prefix/entry" "$prefix/mpi-only"
    # The wrapper would look for conda's compiler, and mpiexec for its helper beside a link.
    for tool in mpicc_abi mpiexec; do
        cat >"$prefix/entry/$tool" <<SCRIPT
#!/bin/sh
MPICH_CC=\${MPICH_CC:-gcc} exec '$prefix/bin/$tool' "\$@"
SCRIPT
        chmod +x "$prefix/entry/$tool"
    done

    # test/launch puts this folder on the library path, where MPICH's libmpi must not be.
    LD_LIBRARY_PATH='' ldd "$prefix/lib/libmpi_abi.so.1" | grep -F "=> $prefix/" |
        awk 'BEGIN { print "../lib/libmpi_abi.so.1" } { print "../lib/" $1 }' |
        xargs ln -s -t "$prefix/mpi-only"
}
