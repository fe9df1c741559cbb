# The C examples, and the kernel launcher that they share with Fortran's.

C_EXAMPLES := $(addprefix $(BUILD)/examples/c/,alltoall overlap)
EXAMPLE_LAUNCH := $(BUILD)/obj/example_launch.o

# src/build.mk has the recipe that embeds a source.
$(BUILD)/gen/device_header_source.inc: include/gangway_device.h
$(BUILD)/gen/alltoall_source.inc: bindings/c/examples/alltoall.hip
$(BUILD)/gen/overlap_source.inc: bindings/c/examples/overlap.hip

$(EXAMPLE_LAUNCH): bindings/c/examples/launch.c bindings/c/examples/launch.h \
                   $(BUILD)/gen/device_header_source.inc
	@mkdir -p $(@D)
	$(CC) -std=c11 $(CFLAGS) $(WARNINGS) -fPIC -I$(BUILD)/gen -c $< -o $@

$(C_EXAMPLES): $(BUILD)/examples/c/%: bindings/c/examples/%.c $(BUILD)/gen/%_source.inc \
               $(wildcard bindings/c/examples/*.h) include/gangway.h $(EXAMPLE_LAUNCH) | $(GANGWAY_LIB)
	@mkdir -p $(@D)
	$(CC) -std=c11 $(CFLAGS) $(WARNINGS) -Iinclude -I$(BUILD)/gen $< $(EXAMPLE_LAUNCH) -o $@ \
	    $(LDFLAGS) -L$(BUILD)/lib -lgangway -Wl,-rpath,'$$ORIGIN/../../lib' -ldl
TEST_PROGRAMS += $(C_EXAMPLES)

C_PLAN_EXAMPLES := $(addprefix $(BUILD)/examples/c/,pencils gather_scatter)
$(C_PLAN_EXAMPLES): $(BUILD)/examples/c/%: bindings/c/examples/%.c bindings/c/examples/check.h \
                    include/gangway.h | $(GANGWAY_LIB)
	@mkdir -p $(@D)
	$(CC) -std=c11 $(CFLAGS) $(WARNINGS) -Iinclude $< -o $@ $(LDFLAGS) -L$(BUILD)/lib -lgangway \
	    -Wl,-rpath,'$$ORIGIN/../../lib'
TEST_PROGRAMS += $(C_PLAN_EXAMPLES)
