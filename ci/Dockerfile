# Gangway on ROCm-aware UCX and Open MPI. docs/clusters.md has the steps for Apptainer.
# `--build-arg BASE=IMAGE` picks another image that is based on Ubuntu.
#
#     docker build -f ci/Dockerfile -t gangway .
#     docker run --rm --device=/dev/kfd --device=/dev/dri --group-add video --ipc=host \
#         --cap-add=SYS_PTRACE gangway mpiexec --allow-run-as-root -n 2 gangway check
#
# Those flags give it the GPUs, more shared memory than Docker's 64 MB, and single-copy transfers.
# Across nodes, start a container on each, with the node's own network, RDMA and pinned memory:
#
#     docker run -d --name gangway --device=/dev/kfd --device=/dev/dri --group-add video \
#         --ipc=host --cap-add=SYS_PTRACE --network=host --device=/dev/infiniband \
#         --cap-add=IPC_LOCK --ulimit memlock=-1 -v $HOME/.ssh:/root/.ssh:ro -v $PWD:/job -w /job \
#         gangway sleep infinity
#
# Then, on the first, let mpiexec enter the others:
#
#     cat >enter <<SCRIPT && chmod +x enter
#     #!/bin/bash
#     exec ssh -F none -l $USER "\$1" docker exec -i gangway sh -c "\$(printf %q "\${*:2}")"
#     SCRIPT
#     docker exec gangway mpiexec --allow-run-as-root --prtemca plm_ssh_agent /job/enter \
#         --prtemca plm_ssh_no_tree_spawn 1 --host node1:8,node2:8 gangway check

ARG BASE=rocm/dev-ubuntu-22.04:6.3.2-complete

FROM ${BASE} AS mpi

RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        build-essential bzip2 ca-certificates curl gfortran ibverbs-providers libffi-dev \
        libibverbs-dev libnuma-dev librdmacm-dev openssh-client pkg-config python3-dev zlib1g-dev \
    && rm -rf /var/lib/apt/lists/*

# Alone, so that a change to Gangway does not rebuild MPI.
COPY ci/build-rocm-mpi /usr/local/sbin/
RUN build-rocm-mpi /opt/mpi
ENV PATH=/opt/mpi/bin:${PATH}

FROM mpi AS build

WORKDIR /src
COPY . .
RUN make -j "$(nproc)" install PREFIX=/usr/local DESTDIR=/stage

FROM mpi

COPY --from=build /stage /
RUN ldconfig
# Naming UCX makes Open MPI use it without InfiniBand too, and fail rather than fall back.
ENV OMPI_MCA_pml=ucx \
    OMPI_MCA_pml_ucx_tls=any \
    OMPI_MCA_pml_ucx_devices=any \
    JULIA_LOAD_PATH=/usr/local/share/gangway/julia: \
    PYTHONPATH=/usr/local/share/gangway/python/src
CMD ["gangway", "info"]
