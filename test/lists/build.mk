# Plans with index lists and operators.

$(CTEST)/lists: $(call ctest_objects,test/lists/*.c test/unit/heap/main.c) $(CTEST_UNIT) \
                $(CTEST)/libspy.so | $(GANGWAY_LIB)
	$(CC) $(filter %.o,$^) -o $@ $(CTEST_SPY) $(CTEST_LIBS)
TEST_PROGRAMS += $(CTEST)/lists
