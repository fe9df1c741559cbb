PROPERTIES := $(CTEST)/properties

$(PROPERTIES): $(call ctest_objects,test/properties/*.c test/unit/heap/main.c) $(CTEST_UNIT) \
               | $(GANGWAY_LIB)
	$(CC) $(filter %.o,$^) -o $@ $(CTEST_LIBS)
TEST_PROGRAMS += $(PROPERTIES)
