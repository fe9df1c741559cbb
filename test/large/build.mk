# The tests of large jobs. `rule` links the library's objects, to ask them about ranks that aren't there.

LARGE_RUNS := $(BUILD)/test/unit_large $(BUILD)/test/large_counts

$(BUILD)/test/unit_large: $(call ctest_objects,$(addprefix test/large/,main.c moves.c reductions.c \
                                                                       transposes.c))
$(BUILD)/test/large_counts: $(call ctest_objects,test/large/counts.c) $(CTEST)/libspy.so
$(LARGE_RUNS): $(call ctest_objects,test/large/large.c) $(CTEST_UNIT) | $(GANGWAY_LIB)
	$(CC) $(filter %.o,$^) -o $@ $(if $(filter %/libspy.so,$^),$(CTEST_SPY)) $(CTEST_LIBS)

$(BUILD)/test/large_rule: test/large/rule.c $(INTERNAL)/libparts.a
	$(CC) $(CORE_FLAGS) $(LDFLAGS) $^ -o $@ $(FFI_LIBS) -ldl

TEST_PROGRAMS += $(LARGE_RUNS) $(BUILD)/test/large_rule
