# The gangway command, and for each MPI the plain calls that `gangway bench` is measured against.

TOOL         := $(BUILD)/bin/gangway
TOOL_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard src/tool/*.c src/tool/*/*.c))

$(TOOL_OBJECTS): $(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CORE_FLAGS) -MMD -MP -c $< -o $@

-include $(TOOL_OBJECTS:.o=.d)

# Like a module, it is linked to no MPI, and finds the one that Gangway has loaded.
define plain_module
$(BUILD)/obj/$1/plain/plain.o: src/mpi/plain/plain.c src/mpi/plain/plain.h include/gangway.h
	@mkdir -p $$(@D)
	$2 $$(CORE_FLAGS) -c $$< -o $$@

$(BUILD)/lib/libgangway_plain_$1.so: $(BUILD)/obj/$1/plain/plain.o
	@mkdir -p $$(@D)
	$$(CC) -shared $$(CFLAGS) $$(LDFLAGS) $$< -o $$@

PLAIN_MODULES += $(BUILD)/lib/libgangway_plain_$1.so
endef

PLAIN_MODULES :=
$(if $(MPICC_OPENMPI),$(eval $(call plain_module,openmpi,$(MPICC_OPENMPI))))
$(if $(MPICC_MPICH),$(eval $(call plain_module,mpich,$(MPICC_MPICH))))
$(if $(MPICC_ABI),$(eval $(call plain_module,abi,$(MPICC_ABI))))

$(TOOL): $(TOOL_OBJECTS) $(BUILD)/obj/src/base/words.o | $(GANGWAY_LIB) $(PLAIN_MODULES)
	@mkdir -p $(@D)
	$(CC) -pthread $(CFLAGS) $^ -L$(BUILD)/lib -lgangway -Wl,-rpath,'$$ORIGIN/../lib' $(LDFLAGS) \
	    -ldl -lm -o $@

COMPARE_SCRIPTS := $(patsubst src/tool/%,$(BUILD)/share/gangway/%,$(wildcard src/tool/compare/*.py))

$(COMPARE_SCRIPTS): $(BUILD)/share/gangway/%: src/tool/%
	@mkdir -p $(@D)
	cp $< $@

$(TOOL): | $(COMPARE_SCRIPTS) $(PMPI_LAYERS)

ALL += $(TOOL) $(PLAIN_MODULES) $(COMPARE_SCRIPTS)
