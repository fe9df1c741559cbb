# Plans that run on the GPU alone. It uses the unit tests' support, from test/build.mk.

$(CTEST)/enqueued_plans: $(call ctest_objects,test/enqueued/*.c test/unit/grid/grid.c \
                                              test/unit/heap/main.c) $(CTEST_UNIT) | $(GANGWAY_LIB)
	$(CC) $(filter %.o,$^) -o $@ $(CTEST_LIBS)
TEST_PROGRAMS += $(CTEST)/enqueued_plans
