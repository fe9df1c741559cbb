# shellcheck shell=bash disable=SC2154 # ci/install sets prefix and scratch.
# A HIP-aware MPICH, which nobody packages: Debian's source, built without a GPU compiler.

install_mpich_hip() {
    local mpiexec work=$scratch/mpich
    locate HIP5_HEADERS || give_up "needs HIP 5, from Debian's libamdhip64-dev"
    mpiexec=$(locate MPIEXEC_MPICH) || give_up "needs MPICH's mpiexec, from Debian's mpich"
    debian_source mpich 4.3.0+really4.2.1- "$work"
    mkdir -p "$prefix/mpi-only"
    # Only the time to compile counts, since the simulated device's timings say nothing.
    export CC=gcc CFLAGS="-O0 -w"
    (cd "$work/modules/yaksa" && build_yaksa)
    (cd "$work" && build_mpich)
    write_mpiexec "$mpiexec"
}

# MPICH's datatype engine. Its Makefile wants hipcc, and has kernels for every nesting of types.
# Contiguous device memory needs none, so here they only abort.
build_yaksa() {
    local backend sources folders
    rm src/backend/{seq,hip}/pup/yaksuri_*i_{pup,populate_pupfns}_*
    for backend in seq hip; do
        python3 "src/backend/$backend/genpup.py" --pup-max-nesting=0
    done
    ./configure --with-hip=/usr --without-cuda --without-ze --disable-dependency-tracking
    grep -o 'yaksuri_hipi_\(un\)\?pack_\w*' src/backend/hip/pup/yaksuri_hipi_pup.h | sort -u |
        sed 's/.*/void &(void) { __builtin_abort(); }/' >src/backend/hip/kernels.c
    # This MPICH's own hipFree takes its lock twice, so that yaksa would hang in MPI_Finalize.
    echo 'int hipFreeAsync(void *, void *), free_unseen(void *);
          int free_unseen(void *memory) { return hipFreeAsync(memory, 0); }' >>src/backend/hip/kernels.c
    mapfile -t sources < <(find src/{frontend,util} src/backend/{src,seq,hip} -name '*.c')
    mapfile -t folders < <(find src/{frontend,util,external} src/backend/{src,seq,hip} \
        src/backend/{cuda,ze}/stub -type d ! -path '*/hip/stub' -printf '-I%p\n')
    gcc -w -shared -fPIC -D__HIP_PLATFORM_AMD__ -DhipFree=free_unseen "${folders[@]}" \
        "${sources[@]}" -lamdhip64 -o "$prefix/mpi-only/libyaksa.so"
}

# With its own shared memory and IPC within a node, as Cray's has, and UCX between nodes.
build_mpich() {
    local part
    export LD_LIBRARY_PATH=$prefix/mpi-only
    # Unless --with-yaksa is a path, the two options after it are ignored.
    ./configure --with-hip=/usr --without-cuda --without-ze --with-device=ch4:ucx --with-ucx=/usr \
        --with-ch4-shmmods=posix,gpudirect --with-hwloc=/usr --with-pm=none --with-pmi=pmi1 \
        --with-yaksa="$prefix" --with-yaksa-include="$PWD/modules/yaksa/src/frontend/include" \
        --with-yaksa-lib="$prefix/mpi-only" --enable-fast=O0 --disable-ch4-netmod-inline \
        --disable-fortran --disable-cxx --disable-romio --disable-static --disable-dependency-tracking
    for part in src/mpl src/pmi modules/json-c; do
        make -j"$(nproc)" -C "$part"
    done
    make -j"$(nproc)" install-libLTLIBRARIES libdir="$scratch/mpich-lib"
    cp -L "$scratch/mpich-lib/libmpi.so.12" "$prefix/mpi-only"
    ln -s libmpi.so.12 "$prefix/mpi-only/libmpich.so.12" # Debian's name for it
}
