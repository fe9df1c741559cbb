# A library that stands in for what another maker's libmpi_abi may be.

ifneq ($(MPICC_ABI),)
$(BUILD)/test/standard_abi/libmpi_layer.so: test/standard_abi/layer.c
	@mkdir -p $(@D)
	$(MPICC_ABI) $(CTEST_FLAGS) -shared -fPIC $< -o $@ -Wl,--no-as-needed -ldl
TEST_PROGRAMS += $(BUILD)/test/standard_abi/libmpi_layer.so
endif
