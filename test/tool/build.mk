# Libraries that the tests of the gangway command preload, to give it faults to find.

TOOL_FAKES := $(BUILD)/test/tool/libfaulty_mpi.so $(BUILD)/test/tool/libucp_single.so

$(TOOL_FAKES): $(BUILD)/test/tool/lib%.so: test/tool/%.c
	@mkdir -p $(@D)
	$(CC) $(CORE_FLAGS) -shared $(LDFLAGS) $< -o $@ -ldl

$(BUILD)/test/tool/libucp_single.so: src/mpi/ucx_abi.h
TEST_PROGRAMS += $(TOOL_FAKES)
