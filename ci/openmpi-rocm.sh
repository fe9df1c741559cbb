# shellcheck shell=bash disable=SC2154 # ci/install sets prefix and scratch.
# A ROCm-aware Open MPI in seconds: conda-forge's build loads plug-ins but has no ROCm component,
# so we compile Open MPI's own from the source of the same version.

openmpi_version=5.0.7

install_openmpi_rocm() {
    local hip_headers
    hip_headers=$(locate HIP5_HEADERS) || give_up "needs HIP 5, from Debian's libamdhip64-dev"
    conda_create "openmpi=$openmpi_version"
    build_rocm_component "$hip_headers"
    link_mpi_libraries
    write_entry_points
}

build_rocm_component() {
    local work=$scratch/openmpi
    # Only the binary package has the generated opal_config.h.
    debian_unpack libopenmpi-dev "$openmpi_version-" "$work"
    debian_source openmpi "$openmpi_version-" "$work/source"
    cd "$work" || exit

    # A build with ROCm sets this flag, which is what MPIX_Query_rocm_support reports.
    cat >built_with_rocm.c <<'SOURCE'
#include <stdbool.h>
extern bool opal_built_with_rocm_support;
__attribute__((constructor)) static void announce(void) { opal_built_with_rocm_support = true; }
SOURCE
    local generated=(usr/lib/*/openmpi/include)
    gcc -O2 -shared -fPIC -D__HIP_PLATFORM_AMD__ -Isource -Isource/opal/include \
        -I"${generated[0]}/openmpi" -I"$prefix/include" -I"$1" \
        source/opal/mca/accelerator/rocm/*.c built_with_rocm.c \
        "$prefix/lib/libopen-pal.so" -lamdhip64 -o "$prefix/lib/openmpi/mca_accelerator_rocm.so" ||
        give_up "Open MPI's ROCm component does not compile"
}

# test/launch puts this folder on the library path. The environment's whole lib folder would also
# replace the libcurl, libssl and libtinfo of every program in the job.
link_mpi_libraries() {
    local library
    mkdir "$prefix/mpi-only"
    for library in "$prefix"/lib/libmpi*.so.40 \
        $(LD_LIBRARY_PATH='' ldd "$prefix"/lib/libmpi*.so.40 | grep -F "=> $prefix/" |
            awk '{ print $1 }'); do
        ln -sf "../lib/${library##*/}" "$prefix/mpi-only"
    done
    ln -s ../lib/ucc "$prefix/mpi-only" # where UCC looks for its plug-ins
}

# For a machine with no other Open MPI. The wrappers would otherwise look for conda's compilers.
write_entry_points() {
    local tool
    mkdir "$prefix/entry"
    for tool in mpicc mpifort mpiexec ompi_info; do
        cat >"$prefix/entry/$tool" <<SCRIPT
#!/bin/sh
OMPI_CC=\${OMPI_CC:-gcc} OMPI_FC=\${OMPI_FC:-gfortran} exec '$prefix/bin/$tool' "\$@"
SCRIPT
        chmod +x "$prefix/entry/$tool"
    done
}
