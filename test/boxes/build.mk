# Plans made from boxes, and their geometry alone, which links the library's objects.

$(CTEST)/boxes: $(call ctest_objects,$(addprefix test/boxes/,scene.c random.c mistakes.c shared.c) \
                                     test/unit/heap/main.c) \
                $(CTEST_UNIT) $(CTEST)/libspy.so | $(GANGWAY_LIB)
	$(CC) $(filter %.o,$^) -o $@ $(CTEST_SPY) $(CTEST_LIBS)

$(CTEST)/boxes_scale: test/boxes/scale.c test/support/check.h $(INTERNAL)/libparts.a
	$(CC) $(CORE_FLAGS) -Itest/support $(LDFLAGS) $(filter %.c %.a,$^) -o $@ -ldl

TEST_PROGRAMS += $(CTEST)/boxes $(CTEST)/boxes_scale
