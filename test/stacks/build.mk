# What only shows on an MPI that takes GPU memory.

$(CTEST)/stacks: $(call ctest_objects,$(addprefix test/stacks/,overwrites.c reuse.c routes.c) \
                                      test/unit/pair/main.c) $(CTEST_UNIT) | $(GANGWAY_LIB)
	$(CC) $^ -o $@ $(CTEST_LIBS)

$(CTEST)/libmpich_3_4.so: test/stacks/mpich_3_4.c
	@mkdir -p $(@D)
	$(CC) $(CTEST_FLAGS) -O2 -shared -fPIC $< -o $@ -ldl

TEST_PROGRAMS += $(CTEST)/stacks $(CTEST)/libmpich_3_4.so
