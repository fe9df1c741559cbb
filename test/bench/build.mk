# The benchmark. Its programs hold the baselines, so they are built for this CPU.

BENCH        := $(BUILD)/test/bench
BENCH_FLAGS  ?= -O3 -g -march=native
BENCH_CFLAGS  = -std=c11 -D_GNU_SOURCE -Iinclude $(WARNINGS) $(CPPFLAGS) $(BENCH_FLAGS)
BENCH_HEADERS := $(wildcard test/bench/*/*.h test/hipsim/*.h) test/support/gpu.h include/gangway.h

# The program that counts wraps MPI's functions, so it is apart from the one that times them.
BENCH_TIMED   := $(wildcard test/bench/c/*.c)
BENCH_COUNTED := $(wildcard test/bench/device/*.c) \
                 $(addprefix test/bench/c/,main.c measure.c arrays.c fields.c)
BENCH_CROWDED := $(wildcard test/bench/crowd/*.c) $(addprefix test/bench/c/,main.c measure.c arrays.c)

# $1 is an MPI family, and $2 its compiler wrapper.
define bench_c
$(BENCH)/obj/$1/%.o: test/bench/%.c $(BENCH_HEADERS)
	@mkdir -p $$(@D)
	$2 $$(BENCH_CFLAGS) -c $$< -o $$@
$(BENCH)/c-$1: $(BENCH_TIMED:test/bench/%.c=$(BENCH)/obj/$1/%.o)
$(BENCH)/device-$1: $(BENCH_COUNTED:test/bench/%.c=$(BENCH)/obj/$1/%.o) \
                    $(call ctest_objects,test/support/gpu.c test/support/world.c)
$(BENCH)/crowd-$1: $(BENCH_CROWDED:test/bench/%.c=$(BENCH)/obj/$1/%.o) \
                   $(call ctest_objects,test/support/gpu.c test/support/world.c)
$(BENCH)/skew-$1: $(BENCH)/obj/$1/skew.o
$(BENCH)/c-$1 $(BENCH)/device-$1 $(BENCH)/crowd-$1 $(BENCH)/skew-$1: | $(GANGWAY_LIB)
	$2 $$^ -o $$@ -L$(BUILD)/lib -lgangway -ldl $(LDFLAGS)
BENCH_PROGRAMS += $(BENCH)/c-$1 $(BENCH)/device-$1 $(BENCH)/crowd-$1 $(BENCH)/skew-$1
endef

define bench_fortran
$(BENCH)/fortran-$1: test/bench/small.f90 $(BUILD)/lib/libgangway_fortran.so
	$$(call fortran_program,$2 $(FORTRAN_FLAGS) $(BENCH_FLAGS),$(BUILD))
BENCH_PROGRAMS += $(BENCH)/fortran-$1
endef

BENCH_PROGRAMS :=
$(if $(MPICC_OPENMPI),$(eval $(call bench_c,openmpi,$(MPICC_OPENMPI))))
$(if $(MPICC_MPICH),$(eval $(call bench_c,mpich,$(MPICC_MPICH))))
# MPI's module files suit only the compiler that MPI was built with.
ifneq ($(and $(FC),$(call fortran_is_gnu,$(FC))),)
$(if $(MPIFC_OPENMPI),$(eval $(call bench_fortran,openmpi,$(MPIFC_OPENMPI))))
$(if $(MPIFC_MPICH),$(eval $(call bench_fortran,mpich,$(MPIFC_MPICH))))
endif
TEST_PROGRAMS += $(BENCH_PROGRAMS)

.PHONY: bench bench-programs
bench-programs: $(ALL) $(BENCH_PROGRAMS)

bench: ## Measure against plain MPI (ROWS='PATTERN...' and MPIS='NAME...' pick; DOCS=1 records)
	@$(MAKE) -s $(PARALLEL) bench-programs
	@set -f; test/bench/run $(addprefix --mpi ,$(MPIS)) $(if $(filter 1,$(DOCS)),--docs) $(ROWS)
