# Tests of the library's parts, which link its objects and include its private headers.

INTERNAL       := $(CTEST)/internal
INTERNAL_HERE  := test/unit/internal
INTERNAL_PLAIN := $(addprefix $(INTERNAL)/,cache claims closures fold handles kernels layouts loops \
                                           mailboxes nvrtc pack pack_launch settings sharing tiles)

# An archive, so that each program gets only the parts that it calls.
$(INTERNAL)/libparts.a: $(CORE_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcs $@ $^

$(INTERNAL)/%.o: $(INTERNAL_HERE)/%.c
	@mkdir -p $(@D)
	$(CC) $(CORE_FLAGS) -Itest/support -MMD -MP -c $< -o $@

$(INTERNAL)/kernels.o $(INTERNAL)/nvrtc.o: \
    $(patsubst %.hip,$(BUILD)/gen/%_source.inc,$(notdir $(wildcard src/*/*.hip)))
$(INTERNAL)/layouts $(INTERNAL)/pack $(INTERNAL)/tiles: $(INTERNAL)/sample.o
$(INTERNAL)/fold $(INTERNAL)/loops: $(INTERNAL)/operands.o
$(INTERNAL)/fold $(INTERNAL)/loops: INTERNAL_LIBS := -lm
$(INTERNAL)/closures: INTERNAL_LIBS := $(FFI_LIBS)
$(INTERNAL)/operands.o: CORE_FLAGS += -ffp-contract=off
$(INTERNAL)/ucx_abi: INTERNAL_LIBS := -lucp
$(INTERNAL)/runtimes.o: CORE_FLAGS += -Itest/hipsim
$(INTERNAL)/runtimes: $(SIM)/obj/tests/check.o
$(INTERNAL_PLAIN) $(INTERNAL)/runtimes $(INTERNAL)/ucx_abi: %: %.o $(INTERNAL)/libparts.a
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) -o $@ $(INTERNAL_LIBS) -ldl
TEST_PROGRAMS += $(INTERNAL_PLAIN) $(INTERNAL)/runtimes

ifneq ($(shell $(CC) $(CPPFLAGS) -E -include ucp/api/ucp.h -xc /dev/null >/dev/null 2>&1 && echo yes),)
TEST_PROGRAMS += $(INTERNAL)/ucx_abi
endif

# Check the declarations in $1_abi.h against version $2 of the real headers, if all of the folders $3
# were found. Naming /usr/include would break the C++ library's own headers.
define internal_abi
ifeq ($(filter none%,$3),)
$(INTERNAL)/$1$2_abi: $(INTERNAL_HERE)/$1_abi.cpp $(INTERNAL_HERE)/signatures.hpp src/device/$1_abi.h \
                      src/device/runtime.h test/support/check.h
	@mkdir -p $$(@D)
	$$(CXX) -std=c++17 -Iinclude -Isrc -Itest/support \
	    $(addprefix -isystem ,$(filter-out /usr/include,$3)) -DEXPECTED_MAJOR=$2 \
	    $$(WARNINGS) $$(CXXFLAGS) $$(LDFLAGS) $$< -o $$@
TEST_PROGRAMS += $(INTERNAL)/$1$2_abi
endif
endef
internal_found = $(or $(call locate,$1),none)
$(foreach major,5 6 7,$(eval $(call internal_abi,hip,$(major),$(call internal_found,HIP$(major)_HEADERS))))
$(foreach major,12 13,$(eval $(call internal_abi,cuda,$(major),$(call internal_found,CUDA$(major))/include)))
$(eval $(call internal_abi,ccl,,$(call internal_found,RCCL_HEADERS) $(call internal_found,HIP7_HEADERS)))

# The first block of C on the page is a whole program.
$(INTERNAL)/manual_example.c: docs/c.md
	@mkdir -p $(@D)
	awk '/^```/ && inside { exit } inside { print } /^```c$$/ { inside = 1 }' $< > $@

$(INTERNAL)/manual_example: $(INTERNAL)/manual_example.c $(BUILD)/include/gangway.h | $(GANGWAY_LIB)
	$(CC) $(WARNINGS) $(CFLAGS) $(LDFLAGS) -I$(BUILD)/include $< -L$(BUILD)/lib -lgangway -o $@
TEST_PROGRAMS += $(INTERNAL)/manual_example

-include $(wildcard $(INTERNAL)/*.d)
