# The fault sweep runs on the library's own objects, linked again so that their calls to libc, and
# no one else's, go through libc.c.

FAULTS       := $(CTEST)/faults
FAULTS_WRAPS := $(shell sed -n 's/^[A-Z]*_WRAP.\([a-z_]*\),.*/\1/p' test/faults/libc.c)

$(FAULTS)/libgangway.so.1: $(CORE_OBJECTS) src/libgangway.map test/faults/libc.c | $(MPI_MODULES)
	@mkdir -p $(@D)
	$(foreach module,$(MPI_MODULES),ln -sf ../../lib/$(notdir $(module)) $(@D);)
	$(CC) -shared -pthread $(CFLAGS) $(LDFLAGS) -Wl,-soname,$(@F),-z,nodelete \
	    -Wl,--version-script=src/libgangway.map $(FAULTS_WRAPS:%=-Wl,--wrap=%) \
	    $(CORE_OBJECTS) $(FFI_LIBS) -ldl -o $@

$(CTEST)/obj/faults/libc.o: CTEST_FLAGS += $(FFI_CFLAGS)

# An RPATH, unlike a RUNPATH, wins over the launcher's LD_LIBRARY_PATH.
$(FAULTS)/faults: $(call ctest_objects,test/faults/*.c) $(CTEST_UNIT) $(FAULTS)/libgangway.so.1
	$(CC) $^ -o $@ -Wl,--disable-new-dtags,-rpath,'$$ORIGIN' -Wl,--export-dynamic-symbol='MPI_*' \
	    -pthread $(FFI_LIBS) -ldl -lm $(LDFLAGS)
TEST_PROGRAMS += $(FAULTS)/faults
