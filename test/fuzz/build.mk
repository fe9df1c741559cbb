# The libFuzzer targets. Only the sources under test are instrumented; an archive of the ordinary
# objects supplies what they call.

FUZZ       := $(BUILD)/fuzz
FUZZERS    := $(addprefix $(FUZZ)/,views handles settings)
FUZZ_CC    ?= $(call locate,FUZZ_CC)
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

fuzz_objects = $(patsubst %,$(FUZZ)/obj/%.o,$1)
$(FUZZ)/views:    $(call fuzz_objects,src/call/views src/layout/layout src/layout/overlap \
                                      test/properties/verdict test/support/layouts)
$(FUZZ)/handles:  $(call fuzz_objects,src/base/handle)
$(FUZZ)/settings: $(call fuzz_objects,src/base/settings src/base/words)

$(FUZZ)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_CC) -std=c11 -D_GNU_SOURCE -Iinclude -Isrc -Itest/support $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

$(FUZZERS): $(FUZZ)/%: $(FUZZ)/obj/test/fuzz/%.o $(INTERNAL)/libparts.a
	$(FUZZ_CC) $(FUZZ_FLAGS) $(filter %.o,$^) $(filter %.a,$^) -o $@ $(FFI_LIBS) -ldl -lm

SLOW_PROGRAMS += $(if $(FUZZ_CC),$(FUZZERS))

-include $(shell find $(FUZZ)/obj -name '*.d' 2>/dev/null)
