# Tests of the library's parts, which link its objects and include its private headers.

INTERNAL       := $(CTEST)/internal
INTERNAL_HERE  := test/unit/internal
INTERNAL_PLAIN := $(addprefix $(INTERNAL)/,cache fold handles kernels layouts loops pack)

# An archive, so that each program gets only the parts that it calls.
$(INTERNAL)/libparts.a: $(CORE_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcs $@ $^

$(INTERNAL)/%.o: $(INTERNAL_HERE)/%.c
	@mkdir -p $(@D)
	$(CC) $(CORE_FLAGS) -Itest/support -MMD -MP -c $< -o $@

$(INTERNAL)/kernels.o: $(patsubst %.hip,$(BUILD)/gen/%_source.inc,$(notdir $(wildcard src/*/*.hip)))
$(INTERNAL)/layouts $(INTERNAL)/pack: $(INTERNAL)/sample.o
$(INTERNAL)/fold $(INTERNAL)/loops: $(INTERNAL)/operands.o
$(INTERNAL)/fold $(INTERNAL)/loops: INTERNAL_LIBS := -lm
$(INTERNAL)/operands.o: CORE_FLAGS += -ffp-contract=off
$(INTERNAL)/ucx_abi: INTERNAL_LIBS := -lucp
$(INTERNAL_PLAIN) $(INTERNAL)/ucx_abi: %: %.o $(INTERNAL)/libparts.a
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) -o $@ $(INTERNAL_LIBS) -ldl
TEST_PROGRAMS += $(INTERNAL_PLAIN)

ifneq ($(shell $(CC) $(CPPFLAGS) -E -include ucp/api/ucp.h -xc /dev/null >/dev/null 2>&1 && echo yes),)
TEST_PROGRAMS += $(INTERNAL)/ucx_abi
endif

# $1 is a version of HIP and $2 its headers. Naming /usr/include would break the C++ library's own.
define internal_hip_abi
ifneq ($2,)
$(INTERNAL)/hip$1_abi: $(INTERNAL_HERE)/hip_abi.cpp src/device/hip_abi.h test/support/check.h
	@mkdir -p $$(@D)
	$$(CXX) -std=c++17 -Iinclude -Isrc -Itest/support $(addprefix -isystem ,$(filter-out /usr/include,$2)) \
	    -DEXPECTED_MAJOR=$1 $$(WARNINGS) $$(CXXFLAGS) $$(LDFLAGS) $$< -o $$@
TEST_PROGRAMS += $(INTERNAL)/hip$1_abi
endif
endef
$(foreach major,5 6 7,$(eval $(call internal_hip_abi,$(major),$(call locate,HIP$(major)_HEADERS))))

# The first block of C on the page is a whole program.
$(INTERNAL)/manual_example.c: docs/c.md
	@mkdir -p $(@D)
	awk '/^```/ && inside { exit } inside { print } /^```c$$/ { inside = 1 }' $< > $@

$(INTERNAL)/manual_example: $(INTERNAL)/manual_example.c $(BUILD)/include/gangway.h | $(GANGWAY_LIB)
	$(CC) $(WARNINGS) $(CFLAGS) $(LDFLAGS) -I$(BUILD)/include $< -L$(BUILD)/lib -lgangway -o $@
TEST_PROGRAMS += $(INTERNAL)/manual_example

-include $(wildcard $(INTERNAL)/*.d)
