# The C tests. Those here use the public ABI alone, and only unit/with_mpi needs an mpi.h.

CTEST       := $(BUILD)/test
CTEST_FLAGS  = -std=c11 -D_GNU_SOURCE -Iinclude -Itest/support -Itest/unit -I$(BUILD)/gen -pthread \
               $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
CTEST_LIBS   = -L$(BUILD)/lib -lgangway -Wl,-rpath,'$$ORIGIN:$$ORIGIN/../lib' -pthread -ldl -lm \
               $(LDFLAGS)
# Named before any MPI, the spy comes first in every look-up, as a preloaded library does.
CTEST_SPY    = -L$(CTEST) -Wl,--push-state,--no-as-needed -lspy -Wl,--pop-state

ctest_objects  = $(patsubst test/%.c,$(CTEST)/obj/$2%.o,$(wildcard $1))
CTEST_SUPPORT := $(call ctest_objects,$(filter-out %/mpispy.c,$(wildcard test/support/*.c)))
CTEST_UNIT    := $(call ctest_objects,test/unit/*.c) $(CTEST_SUPPORT)

$(CTEST)/obj/%.o: test/%.c
	@mkdir -p $(@D)
	$(CC) $(CTEST_FLAGS) -MMD -MP -c $< -o $@

$(CTEST)/libspy.so: test/support/mpispy.c test/support/mpispy.h
	@mkdir -p $(@D)
	$(CC) $(CTEST_FLAGS) -shared -fPIC $< -o $@ -ldl

CTEST_PLAIN := $(addprefix $(CTEST)/,matrix unit_pair unit_fresh unit_modes unit_grid unit_reduce \
                                     unit_heap unit_rccl unit_nodes unit_agreement abi_layout)
$(CTEST)/matrix:     $(call ctest_objects,test/matrix/*.c) $(CTEST_SUPPORT) $(CTEST)/libspy.so
$(CTEST)/unit_pair:  $(call ctest_objects,test/unit/pair/*.c) $(CTEST_UNIT)
$(CTEST)/unit_fresh: $(call ctest_objects,test/unit/fresh/*.c) $(CTEST_UNIT)
$(CTEST)/unit_modes: $(call ctest_objects,test/unit/modes/*.c test/unit/pair/main.c) $(CTEST_UNIT) \
                     $(CTEST)/libspy.so
$(CTEST)/unit_grid:  $(call ctest_objects,test/unit/grid/*.c) $(CTEST_UNIT) $(CTEST)/libspy.so
$(CTEST)/unit_reduce: $(call ctest_objects,test/unit/reduce/*.c) $(CTEST_UNIT)
$(CTEST)/unit_heap:  $(call ctest_objects,test/unit/heap/*.c) $(CTEST_UNIT)
$(CTEST)/unit_rccl:  $(call ctest_objects,test/unit/rccl/*.c test/unit/heap/main.c) $(CTEST_UNIT)
$(CTEST)/unit_nodes: $(call ctest_objects,test/unit/nodes/*.c test/unit/heap/heap.c) $(CTEST_UNIT)
$(CTEST)/unit_agreement: $(call ctest_objects,test/unit/agreement/*.c test/unit/heap/main.c \
                                              test/unit/sample.c) \
                         $(CTEST_UNIT) $(CTEST)/libspy.so
$(CTEST)/abi_layout: $(call ctest_objects,test/abi/layout.c)
$(CTEST_PLAIN): | $(GANGWAY_LIB)
	$(CC) $(filter %.o,$^) -o $@ $(if $(filter %/libspy.so,$^),$(CTEST_SPY)) $(CTEST_LIBS)
TEST_PROGRAMS += $(CTEST_PLAIN)

# src/build.mk has the recipe that embeds a source.
$(BUILD)/gen/heap_test_source.inc: include/gangway_device.h test/unit/heap/kernels.hip
$(CTEST)/obj/unit/heap/kernels.o: $(BUILD)/gen/heap_test_source.inc

# $1 is an MPI family, and $2 its compiler wrapper.
define ctest_with_mpi
$(CTEST)/obj/$1/%.o: test/%.c
	@mkdir -p $$(@D)
	$2 $$(CTEST_FLAGS) -MMD -MP -c $$< -o $$@
$(CTEST)/unit_with_$1: $(call ctest_objects,test/unit/with_mpi/*.c,$1/) $(CTEST_UNIT) \
                       $(CTEST)/libspy.so | $(GANGWAY_LIB)
	$2 $$(filter %.o,$$^) -o $$@ $$(CTEST_SPY) $$(CTEST_LIBS)
$(CTEST)/liblate_$1.so: test/unit/fakes/late_mpi.c
	$2 $$(CTEST_FLAGS) -shared -fPIC $$< -o $$@
TEST_PROGRAMS += $(CTEST)/unit_with_$1 $(CTEST)/liblate_$1.so
endef
$(if $(MPICC_OPENMPI),$(eval $(call ctest_with_mpi,openmpi,$(MPICC_OPENMPI))))
$(if $(MPICC_MPICH),$(eval $(call ctest_with_mpi,mpich,$(MPICC_MPICH))))
$(if $(MPICC_ABI),$(eval $(call ctest_with_mpi,abi,$(MPICC_ABI))))
$(CTEST)/obj/abi/%.o: CTEST_FLAGS += -DMPI_Comm_c2f=MPI_Comm_toint -DMPI_Comm_f2c=MPI_Comm_fromint

ifneq ($(MPICC_MPICH),)
$(CTEST)/cray/libmpi_cray.so.12: test/unit/fakes/cray_mpich.c
	@mkdir -p $(@D)
	$(MPICC_MPICH) $(CTEST_FLAGS) -shared -fPIC $< -o $@ -Wl,-soname,$(@F) -ldl
$(CTEST)/cray-gtl/libmpi_gtl_hsa.so: test/unit/fakes/cray_gtl.c
	@mkdir -p $(@D)
	$(CC) $(CTEST_FLAGS) -shared -fPIC $< -o $@
TEST_PROGRAMS += $(CTEST)/cray/libmpi_cray.so.12 $(CTEST)/cray-gtl/libmpi_gtl_hsa.so
endif

-include $(shell find $(CTEST)/obj -name '*.d' 2>/dev/null)
-include test/unit/internal/build.mk
-include bindings/c/build.mk
