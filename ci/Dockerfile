# Gangway on ROCm-aware UCX and Open MPI. docs/clusters.md says how to run it.
#
#     docker build -f ci/Dockerfile -t gangway .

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
