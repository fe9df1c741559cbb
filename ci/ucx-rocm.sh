# shellcheck shell=bash disable=SC2154 # ci/install sets ci, prefix and scratch.
# A UCX with its own ROCm transports, which Debian has from trixie on, and the ROCm-aware Open MPI
# over it.

install_rocm_ucx() {
    local mpiexec library files=$scratch/ucx
    mpiexec=$(locate MPIEXEC_ROCM) || give_up "needs the ROCm-aware Open MPI"
    debian_unpack libucx0 1.18.1 "$files"
    mkdir -p "$prefix/ucx-only/ucx" "$prefix/mpi-only"
    cp -L "$files"/usr/lib/*/libuc[mpst].so.0 "$prefix/ucx-only"
    cp -L "$files"/usr/lib/*/ucx/lib{uct_cma,uct_rocm,ucm_rocm}.so.0 "$prefix/ucx-only/ucx"
    "$ci/rebind-strtol" "$prefix"/ucx-only/{,ucx/}*.so.0

    # Open MPI's libraries look for UCX beside themselves before they try the library path.
    for library in "${mpiexec%/bin/*}"/mpi-only/* "$prefix"/ucx-only/*; do
        ln -sfrn "$library" "$prefix/mpi-only/${library##*/}"
    done
    write_mpiexec "$mpiexec"
}
