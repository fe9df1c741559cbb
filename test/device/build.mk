# Tests of the device layer, which link the library's objects as those of test/unit/internal do.

DEVICE_TESTS := $(CTEST)/device

$(DEVICE_TESTS)/%.o: test/device/%.c
	@mkdir -p $(@D)
	$(CC) $(CORE_FLAGS) -Itest/hipsim -MMD -MP -c $< -o $@

$(DEVICE_TESTS)/device: $(patsubst test/%.c,$(CTEST)/%.o,$(wildcard test/device/*.c)) \
                        $(SIM)/obj/tests/check.o $(INTERNAL)/libparts.a
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) $^ -o $@ $(FFI_LIBS) -ldl
TEST_PROGRAMS += $(DEVICE_TESTS)/device

# For test/unit/fresh/linked.c. The simulator stands in for the runtime that such an MPI links.
ifneq ($(MPICC_MPICH),)
$(CTEST)/linked/libmpi_hip.so: $(SIM)/hip6/libamdhip64.so.6
$(CTEST)/linked/libmpi_cuda.so: $(SIM)/cuda/libcuda.so.1
$(CTEST)/linked/libmpi_%.so: test/unit/fakes/gpu_mpich.c
	@mkdir -p $(@D)
	$(MPICC_MPICH) $(CTEST_FLAGS) -shared -fPIC $^ -o $@ -Wl,-soname,$(@F) -ldl
TEST_PROGRAMS += $(CTEST)/linked/libmpi_hip.so $(CTEST)/linked/libmpi_cuda.so
endif

-include $(wildcard $(DEVICE_TESTS)/*.d)
