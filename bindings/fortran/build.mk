# The Fortran module, its examples and its tests. Descriptors and module files differ by compiler,
# so each compiler builds it all: FC into $(BUILD), and FLANG, for the tests, into $(BUILD)/flang.

FORTRAN := bindings/fortran
FFLAGS ?= -O2 -g

FORTRAN_GLUE := $(wildcard $(FORTRAN)/glue/*.c)
FORTRAN_TOPICS := $(basename $(notdir $(wildcard $(FORTRAN)/test/test_*.f90)))
FORTRAN_HEADERS := $(wildcard $(FORTRAN)/glue/*.h) include/gangway.h
FORTRAN_EXAMPLES := heat2d diffusion3d alltoall

# What differs by compiler; $1 is its command.
fortran_is_gnu = $(findstring GNU Fortran,$(shell $1 --version 2>/dev/null))
# The module names kinds by number, and the tests compare reals exactly, both on purpose.
fortran_gnu_warnings = $(filter-out -Wshadow,$(WARNINGS)) -Wno-c-binding-type -Wno-compare-reals
fortran_flags = $(FFLAGS) $(if $(call fortran_is_gnu,$1),$(fortran_gnu_warnings))
# The folder of the compiler's own ISO_Fortran_binding.h.
fortran_cfi = $(strip $(if $(call fortran_is_gnu,$1),$(shell $1 -print-file-name=include), \
    $(dir $(realpath $(shell command -v $(firstword $1))))../include/flang))

# $1 is the compiler, $2 the folder for its products, $3 its objects' and $4 its flags.
define fortran_rules
$3/include/ISO_Fortran_binding.h:
	@mkdir -p $$(@D)
	cp $$(or $$(CFI_HEADER),$$(call fortran_cfi,$1)/$$(@F)) $$@

$3/glue/%.o: $(FORTRAN)/glue/%.c $(FORTRAN_HEADERS) $3/include/ISO_Fortran_binding.h
	@mkdir -p $$(@D)
	$$(CC) -std=c11 $$(CFLAGS) $$(WARNINGS) -fPIC -Iinclude -isystem $3/include -c $$< -o $$@

$3/gangway.o: $(FORTRAN)/module/gangway.F90 $(wildcard $(FORTRAN)/module/*.inc)
	@mkdir -p $$(@D) $2/include
	$1 $4 -fPIC -I$(FORTRAN)/module -J$2/include -c $$< -o $$@

$2/lib/libgangway_fortran.so: $3/gangway.o $(FORTRAN_GLUE:$(FORTRAN)/%.c=$3/%.o) $(GANGWAY_LIB)
	@mkdir -p $$(@D)
	$1 $(LDFLAGS) -shared -Wl,-soname,$$(@F) $$(filter %.o,$$^) -L$(BUILD)/lib -lgangway \
	    -Wl,-rpath,'$$$$ORIGIN$(if $(filter $(BUILD),$2),,/../../lib)' -o $$@

# Unoptimised, because compiling them would take longer than running them.
$3/test/%.o: $(FORTRAN)/test/%.f90 $3/gangway.o
	@mkdir -p $$(@D)
	$1 $4 -O0 -I$2/include -J$$(@D) -c $$< -o $$@

$(FORTRAN_TOPICS:%=$3/test/%.o): $3/test/support.o $3/test/simulator.o
$3/test/simulator.o: $3/test/support.o
$3/test/all.o: $(FORTRAN_TOPICS:%=$3/test/%.o)

$2/test/fortran/all: $(patsubst %,$3/test/%.o,all support simulator $(FORTRAN_TOPICS)) \
                     $2/lib/libgangway_fortran.so
	@mkdir -p $$(@D)
	$1 $(LDFLAGS) $$(filter %.o,$$^) $(call fortran_libraries,$2) -ldl -o $$@

# It also shows that a program held to the standard can use the module.
$2/test/fortran/stopping: $(FORTRAN)/test/stopping.f90 $2/lib/libgangway_fortran.so
	$$(call fortran_program,$1 $4 -std=f2018,$2)

$2/test/fortran/optimised: $(FORTRAN)/test/optimised.f90 $3/test/support.o \
                           $2/lib/libgangway_fortran.so
	$$(call fortran_program,$1 $4 -O3 -I$3/test,$2)

$2/test/fortran/refusals: $(FORTRAN)/test/refusals.f90 $3/test/support.o \
                          $2/lib/libgangway_fortran.so
	$$(call fortran_program,$1 $4 -O0 -I$3/test,$2)

$2/test/fortran/wide_integers: $(FORTRAN)/test/wide_integers.f90 $2/lib/libgangway_fortran.so
	$$(call fortran_program,$1 $4 -fdefault-integer-8 -J$3,$2)

$(FORTRAN_EXAMPLES:%=$2/examples/%): $2/examples/%: $(FORTRAN)/examples/%.f90 \
        $(BUILD)/obj/example_kernels.o $(BUILD)/obj/example_launch.o $2/lib/libgangway_fortran.so
	$$(call fortran_program,$1 $4,$2)

TEST_PROGRAMS += $(addprefix $2/test/fortran/,all stopping optimised refusals wide_integers) \
                 $(FORTRAN_EXAMPLES:%=$2/examples/%)
endef

fortran_libraries = -L$1/lib -L$(BUILD)/lib -lgangway_fortran -lgangway \
    -Wl,-rpath,$(abspath $1/lib) -Wl,-rpath,$(abspath $(BUILD)/lib) -Wl,--disable-new-dtags

# $1 is a compiler with its flags, and $2 the folder of the module that it uses.
define fortran_program
@mkdir -p $(@D)
$1 -I$2/include $(LDFLAGS) $(filter-out %.so,$^) $(call fortran_libraries,$2) -ldl -o $@
endef

# src/build.mk has the recipe that embeds a source.
$(BUILD)/gen/examples_source.inc: $(FORTRAN)/examples/kernels.hip

$(BUILD)/obj/example_kernels.o: $(FORTRAN)/examples/kernels.c $(BUILD)/gen/examples_source.inc \
                                bindings/c/examples/launch.h include/gangway.h
	@mkdir -p $(@D)
	$(CC) -std=c11 $(CFLAGS) $(WARNINGS) -fPIC -Iinclude -Ibindings/c/examples -I$(BUILD)/gen \
	    -c $< -o $@

ifeq ($(shell command -v $(firstword $(FC) :no-compiler:) 2>/dev/null),)

.PHONY: no-fortran
no-fortran:
	@echo 'Skipping the Fortran module: no compiler "$(FC)". Install gfortran, or set FC.'
ALL += no-fortran

else

FORTRAN_FLAGS := $(call fortran_flags,$(FC))
FORTRAN_OBJECTS := $(BUILD)/obj/fortran
$(eval $(call fortran_rules,$(FC),$(BUILD),$(FORTRAN_OBJECTS),$(FORTRAN_FLAGS)))
ALL += $(BUILD)/lib/libgangway_fortran.so
DEMO_PROGRAMS += $(BUILD)/examples/heat2d

# Tests that need MPI's own module files, or a compiler's OpenACC and OpenMP.
ifneq ($(call fortran_is_gnu,$(FC)),)
FORTRAN_SUPPORT := $(FORTRAN_OBJECTS)/test/support.o $(BUILD)/lib/libgangway_fortran.so
FORTRAN_TEST_FLAGS := $(FORTRAN_FLAGS) -O0 -I$(FORTRAN_OBJECTS)/test

$(BUILD)/test/fortran/directives: $(FORTRAN)/test/directives.f90 $(FORTRAN_SUPPORT)
	$(call fortran_program,$(FC) $(FORTRAN_TEST_FLAGS) -fopenacc -fopenmp,$(BUILD))
TEST_PROGRAMS += $(BUILD)/test/fortran/directives

# $1 is an MPI, $2 its wrapper, and $3 one of its modules.
define fortran_mixed_rule
$(BUILD)/test/fortran/with_$3-$1: $(FORTRAN)/test/with_mpi.F90 $(FORTRAN_SUPPORT)
	@mkdir -p $(FORTRAN_OBJECTS)/$$(@F)
	$$(call fortran_program,$2 $(FORTRAN_TEST_FLAGS) -DUSE_$3 -J$(FORTRAN_OBJECTS)/$$(@F),$(BUILD))
TEST_PROGRAMS += $(if $2,$(BUILD)/test/fortran/with_$3-$1)
endef
$(foreach module,mpi mpi_f08, \
    $(eval $(call fortran_mixed_rule,openmpi,$(MPIFC_OPENMPI),$(module))) \
    $(eval $(call fortran_mixed_rule,mpich,$(MPIFC_MPICH),$(module))))
endif

endif

ifneq ($(FLANG),)
$(eval $(call fortran_rules,$(FLANG),$(BUILD)/flang,$(BUILD)/flang/obj,$(FFLAGS)))
endif
