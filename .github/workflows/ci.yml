name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    # ci/install names Debian 12's packages.
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install what ci/install needs
        run: |
          apt-get update
          apt-get install -y --no-install-recommends bzip2 ca-certificates curl git make xz-utils
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - name: Test and lint
        run: |
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
          bash .ci/run

  # Runs once the repository's variable ROCM_RUNNER is true. Never for a pull request, which would
  # run a stranger's code on that machine.
  rocm:
    if: vars.ROCM_RUNNER == 'true' && github.event_name != 'pull_request'
    runs-on: [self-hosted, linux, rocm]
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - name: Build ROCm-aware UCX and Open MPI, once for each version of the script and of ROCm
        run: |
          key=$({ cat ci/build-rocm-mpi; realpath "${ROCM_PATH:-/opt/rocm}"; } | sha256sum | cut -c 1-12)
          mpi=$RUNNER_TOOL_CACHE/gangway-mpi-$key
          if [ ! -e "$mpi/complete" ]; then
            ci/build-rocm-mpi "$mpi"
            touch "$mpi/complete"
          fi
          echo "$mpi/bin" >> "$GITHUB_PATH"
      - run: make test-gpu
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gpu-report
          path: build/gpu-report.txt
