# The tests compile their programs as a user would. This rule tells the linter where mpi.h is.
ifneq ($(MPICC_OPENMPI),)
$(BUILD)/obj/test/install/plain.o: test/install/programs/plain.c
	@mkdir -p $(@D)
	$(MPICC_OPENMPI) $(CORE_FLAGS) -c $< -o $@

TEST_PROGRAMS += $(BUILD)/obj/test/install/plain.o
endif
