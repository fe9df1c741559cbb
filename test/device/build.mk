# Tests of the device layer, which link the library's objects as those of test/unit/internal do.

DEVICE_TESTS := $(CTEST)/device

$(DEVICE_TESTS)/%.o: test/device/%.c
	@mkdir -p $(@D)
	$(CC) $(CORE_FLAGS) -Itest/hipsim -MMD -MP -c $< -o $@

$(DEVICE_TESTS)/device: $(patsubst test/%.c,$(CTEST)/%.o,$(wildcard test/device/*.c)) \
                        $(SIM)/obj/tests/check.o $(INTERNAL)/libparts.a
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) $^ -o $@ $(FFI_LIBS) -ldl
TEST_PROGRAMS += $(DEVICE_TESTS)/device

-include $(wildcard $(DEVICE_TESTS)/*.d)
