# For each MPI, the layer under programs that aren't ported. It is linked to no MPI: see native.h.

PMPI_SOURCES := $(wildcard src/pmpi/*.c)

# $1 is the family and $2 its wrapper.
define pmpi_layer
$(BUILD)/obj/$1/pmpi/%.o: src/pmpi/%.c $(wildcard src/pmpi/*.h) src/pmpi/calls.def include/gangway.h
	@mkdir -p $$(@D)
	$2 $$(CORE_FLAGS) -fvisibility=hidden -DFAMILY='"$1"' -c $$< -o $$@

$(BUILD)/lib/libgangway_pmpi_$1.so: $(PMPI_SOURCES:src/%.c=$(BUILD)/obj/$1/%.o) | $(GANGWAY_LIB)
	$$(CC) -shared -pthread $$(CFLAGS) $$^ -L$(BUILD)/lib -lgangway -ldl $$(LDFLAGS) \
	    -Wl,-soname,$$(@F),-z,defs,-z,nodelete,-rpath,'$$$$ORIGIN' -o $$@

PMPI_LAYERS += $(BUILD)/lib/libgangway_pmpi_$1.so
endef

PMPI_LAYERS :=
$(if $(MPICC_OPENMPI),$(eval $(call pmpi_layer,openmpi,$(MPICC_OPENMPI))))
$(if $(MPICC_MPICH),$(eval $(call pmpi_layer,mpich,$(MPICC_MPICH))))
$(if $(MPICC_ABI),$(eval $(call pmpi_layer,abi,$(MPICC_ABI))))
ALL += $(PMPI_LAYERS)
