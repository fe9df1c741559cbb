#!/usr/bin/env bash
# The recipe's build. GANGWAY_FAMILY is mpich or openmpi, and conda's tools set the rest.
set -euo pipefail

# Naming every wrapper keeps the machine's own MPIs out.
abi=$PREFIX/bin/mpicc_abi
[[ -x $abi ]] || abi=
make -s -j"$CPU_COUNT" install PREFIX="$PREFIX" PYTHON="$PYTHON" \
    MPICC_OPENMPI= MPICC_MPICH= MPICC_ABI="$abi" "MPICC_${GANGWAY_FAMILY^^}=$PREFIX/bin/mpicc"
"$PYTHON" -m pip install --no-index --no-deps --prefix "$PREFIX" "$PREFIX/share/gangway/python"
