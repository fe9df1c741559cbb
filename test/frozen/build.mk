# The frozen clients that need compiling. The C one sees no header of Gangway's.

$(BUILD)/test/frozen/c_%: test/frozen/client_%.c | $(GANGWAY_LIB)
	@mkdir -p $(@D)
	$(CC) -std=c99 $(CFLAGS) $< $(LDFLAGS) -L$(BUILD)/lib -lgangway -o $@

TEST_PROGRAMS += $(BUILD)/test/frozen/c_1_0

ifneq ($(filter $(BUILD)/lib/libgangway_fortran.so,$(ALL)),)
$(BUILD)/test/frozen/fortran_%: test/frozen/client_%.f90 $(BUILD)/lib/libgangway_fortran.so
	$(call fortran_program,$(FC) $(FFLAGS) -O0 -J$(@D),$(BUILD))

TEST_PROGRAMS += $(BUILD)/test/frozen/fortran_1_0
endif
