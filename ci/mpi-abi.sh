# shellcheck shell=bash disable=SC2154 # ci/install sets prefix and scratch.
# An MPI that has the standard ABI of MPI 5.

install_mpi_abi() {
    conda_create mpich=5.0
}
