# The library and some of the C tests, built again in a folder of their own for each instrument.

INSTRUMENTED := $(BUILD)/instrumented
INSTRUMENTS  := $(addprefix instrumented-,address thread coverage)

SANITIZE_FLAGS := -O1 -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all
address_FLAGS  := $(SANITIZE_FLAGS) -fsanitize=address,undefined
# The thread sanitizer doesn't see a copy that gcc expands in line, such as that of a ring's line.
thread_FLAGS   := $(SANITIZE_FLAGS) -fsanitize=thread -fno-builtin
coverage_FLAGS := -O0 --coverage

address_PROGRAMS  := $(addprefix test/,properties matrix unit_pair unit_modes unit_grid unit_reduce \
                                       unit_heap)
thread_PROGRAMS   := $(addprefix test/,properties unit_modes internal/closures internal/handles \
                                       internal/sharing hipsim5 \
                                       internal/mailboxes unit_grid)
coverage_PROGRAMS  = $(patsubst $(BUILD)/%,%,$(TOOL) $(TOOL_FAKES) $(filter-out %_abi $(CTEST)/hipsim% \
                       $(CTEST)/bench/% $(CTEST)/fortran%,$(filter $(CTEST)/%,$(TEST_PROGRAMS))))

# Each borrows the ordinary simulated device, and so shares the kernels that it has compiled. But the
# thread sanitizer must see the atomics by which a stream and the host meet, so it gets a runtime.
thread_PROGRAMS += $(addprefix sim/hip5/,libamdhip64.so.5 libhiprtc.so.5 ccl/librccl.so.1)
borrowed         = hipsim-helper cache kernel include $(if $(filter thread,$1),,hip5 hip6 hip7 cuda)

.PHONY: $(INSTRUMENTS) coverage
$(INSTRUMENTS): instrumented-%: $(SIM_FILES)
	@mkdir -p $(INSTRUMENTED)/$*/sim
	@ln -sf $(addprefix ../../../sim/,$(call borrowed,$*)) $(INSTRUMENTED)/$*/sim
	@$(MAKE) BUILD=$(INSTRUMENTED)/$* CFLAGS='$($*_FLAGS)' LDFLAGS='$(LDFLAGS) $($*_FLAGS)' \
	    $(addprefix $(INSTRUMENTED)/$*/,$($*_PROGRAMS))

SLOW_PROGRAMS += instrumented-address instrumented-thread

coverage: deps ## Run the C tests, and report which lines of src they reach
	@$(MAKE) -s $(PARALLEL) instrumented-coverage
	@set -f; GANGWAY_BUILD=$(abspath $(INSTRUMENTED)/coverage) ci/coverage $(TESTS)
