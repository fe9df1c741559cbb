# rattler-build build --recipe ci/packaging/conda
#
# A package for each MPI in variants.yaml, from the checkout that this file lies in.
package:
  name: gangway
  version: 1.1.0

source:
  path: ../../..

build:
  number: 0
  string: mpi_${{ mpi }}_h${{ hash }}_0
  skip: not linux
  script:
    file: build.sh
    env:
      GANGWAY_FAMILY: ${{ mpi }}

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ compiler('fortran') }}
    - ${{ stdlib('c') }}
    - make
    - pkg-config
  host:
    - ${{ mpi }}
    - libffi
    - pip
    - python
  run:
    - python

tests:
  - script:
      - mpiexec -n 2 gangway check --safe
      - mpiexec -n 2 python -c "from gangway import MPI; assert MPI.COMM_WORLD.allreduce(1) == 2"

about:
  summary: Pass GPU arrays, and any strided view of them, to MPI
  license: MIT
  license_file: LICENSE
