# The tests of GANGWAY_WARN_AFTER, GANGWAY_TIMEOUT, GANGWAY_CHECK and ROCTx ranges.

$(CTEST)/hangs: $(call ctest_objects,test/hangs/main.c test/hangs/stuck.c test/hangs/compare.c \
                                     test/hangs/ranges.c test/hangs/late.c) $(CTEST_UNIT) | $(GANGWAY_LIB)
	$(CC) $(filter %.o,$^) -o $@ $(CTEST_LIBS)

$(CTEST)/roctx/libroctx64.so.4: test/hangs/roctx.c
	@mkdir -p $(@D)
	$(CC) $(CTEST_FLAGS) -shared -fPIC $< -o $@ -Wl,-soname,$(@F)

TEST_PROGRAMS += $(CTEST)/hangs $(CTEST)/roctx/libroctx64.so.4
