# The simulated device: a folder for LD_LIBRARY_PATH for each version of HIP and for CUDA, and what
# they share.

SIM          := $(BUILD)/sim
SIM_VERSIONS := 5 6 7
SIM_CFLAGS    = -std=gnu11 -D_GNU_SOURCE -Itest/hipsim -pthread -fPIC $(CFLAGS) $(WARNINGS)
SIM_LINK      = $(CC) $(CFLAGS) -pthread $(LDFLAGS)
# The queues' threads run until the process ends, so the libraries are never unloaded.
SIM_LIBRARY   = $(SIM_LINK) -shared -Wl,-soname,$(@F),-z,nodelete,-Bsymbolic-functions \
                -Wl,--version-script,$(filter %.map,$^) -o $@ $(filter-out %.map,$^) -ldl -lm
# In a folder of its own, so that it can be left off the library path.
SIM_CCL       = mkdir -p $(@D) && $(SIM_LINK) -shared -Wl,-soname,$(@F),-rpath,'$$ORIGIN/..' -o $@ $^

sim_objects = $(patsubst test/hipsim/%.c,$(SIM)/obj/%.o,$(wildcard $(addprefix test/hipsim/,$1)))
SIM_RUNTIME := $(filter-out %/version.o %/library.o,$(call sim_objects,runtime/*.c ccl/*.c kernel/protocol.c))
SIM_RTC     := $(call sim_objects,rtc/*.c)
SIM_TESTS   := $(call sim_objects,tests/*.c)
SIM_FILES   := $(SIM)/hipsim-helper $(SIM)/include/hipsim.h $(SIM)/kernel/prelude.hpp \
               $(SIM)/kernel/abi.h $(SIM)/cache

define sim_version
SIM_FILES += $(SIM)/hip$1/libamdhip64.so.$1 $(SIM)/hip$1/libhiprtc.so.$1 \
             $(SIM)/hip$1/ccl/librccl.so.1

$(SIM)/obj/version$1.o: test/hipsim/runtime/version.c test/hipsim/hipsim.h
	@mkdir -p $$(@D)
	$$(CC) $$(SIM_CFLAGS) -DHIP_MAJOR=$1 -c -o $$@ $$<

$(SIM)/obj/hip$1.map: SIM_EXPORTS := -DHIP_MAJOR=$1

$(SIM)/hip$1/libamdhip64.so.$1: $(SIM_RUNTIME) $(SIM_RTC) $(SIM)/obj/version$1.o $(SIM)/obj/hip$1.map
	@mkdir -p $$(@D)
	$$(SIM_LIBRARY)
	ln -sf $$(@F) $$(@D)/libamdhip64.so

$(SIM)/hip$1/libhiprtc.so.$1: $(SIM_RTC) $(SIM)/obj/runtime/spawn.o $(SIM)/obj/hiprtc.map \
                              $(SIM)/hip$1/libamdhip64.so.$1
	$$(SIM_LIBRARY) -Wl,-rpath,'$$$$ORIGIN'
	ln -sf $$(@F) $$(@D)/libhiprtc.so

$(SIM)/hip$1/ccl/librccl.so.1: $(SIM)/obj/ccl/library.o $(SIM)/hip$1/libamdhip64.so.$1
	$$(SIM_CCL)

$(BUILD)/test/hipsim$1: $(SIM_TESTS) $(SIM)/hip$1/libamdhip64.so.$1 $(SIM)/hip$1/libhiprtc.so.$1 \
                        $(SIM)/hip$1/ccl/librccl.so.1
	@mkdir -p $$(@D)
	$$(SIM_LINK) -o $$@ $$^ -ldl
endef
$(foreach version,$(SIM_VERSIONS),$(eval $(call sim_version,$(version))))

SIM_CUDA  := $(SIM)/cuda/libcuda.so.1 $(SIM)/cuda/libnvrtc.so.12
SIM_FILES += $(SIM_CUDA) $(SIM)/cuda/ccl/libnccl.so.2

$(SIM)/obj/version-cuda.o: test/hipsim/runtime/version.c test/hipsim/hipsim.h
	@mkdir -p $(@D)
	$(CC) $(SIM_CFLAGS) -DHIP_MAJOR=7 -DAS_CUDA -c -o $@ $<

$(SIM)/cuda/libcuda.so.1: $(SIM_RUNTIME) $(filter-out %/nvrtc.o,$(call sim_objects,cuda/*.c)) \
                          $(SIM)/obj/version-cuda.o test/hipsim/cuda/exports.map
	@mkdir -p $(@D)
	$(SIM_LIBRARY)
	ln -sf $(@F) $(@D)/libcuda.so

$(SIM)/cuda/libnvrtc.so.12: $(SIM_RTC) $(SIM)/obj/cuda/nvrtc.o $(SIM)/obj/runtime/spawn.o \
                            test/hipsim/cuda/exports.map $(SIM)/cuda/libcuda.so.1
	$(SIM_LIBRARY) -Wl,-rpath,'$$ORIGIN'
	ln -sf $(@F) $(@D)/libnvrtc.so

$(SIM)/cuda/ccl/libnccl.so.2: $(SIM)/obj/ccl/library.o $(SIM)/cuda/libcuda.so.1
	$(SIM_CCL)

$(BUILD)/test/hipsim-cuda: $(call sim_objects,tests/check.c tests/cuda/*.c) $(SIM_CUDA)
	@mkdir -p $(@D)
	$(SIM_LINK) -o $@ $^ -ldl

$(SIM)/obj/%.o: test/hipsim/%.c
	@mkdir -p $(@D)
	$(CC) $(SIM_CFLAGS) -DHIPSIM_CXX='"$(CXX)"' -MMD -MP -c -o $@ $<

$(SIM)/obj/hiprtc.map: SIM_EXPORTS := -DHIPRTC_ONLY
$(SIM)/obj/%.map: test/hipsim/exports.map.in test/hipsim/functions.def
	@mkdir -p $(@D)
	$(CC) -E -P -x c $(SIM_EXPORTS) -o $@ $<

# Kernels call back into it.
$(SIM)/hipsim-helper: $(call sim_objects,kernel/*.c)
	$(SIM_LINK) -pie -rdynamic -o $@ $^ -ldl

$(SIM)/cache:
	mkdir -p $@

$(SIM)/include/%: test/hipsim/%
	install -D -m 644 $< $@

$(SIM)/kernel/%: test/hipsim/kernel/%
	install -D -m 644 $< $@

.PHONY: sim
sim: $(SIM_FILES) ## Build the simulated device

# It compiles kernels as it runs.
ifneq ($(shell command -v $(firstword $(CXX))),)
ALL += $(SIM_FILES)
TEST_PROGRAMS += $(SIM_VERSIONS:%=$(BUILD)/test/hipsim%) $(BUILD)/test/hipsim-cuda
endif

-include $(wildcard $(SIM)/obj/*/*.d $(SIM)/obj/*/*/*.d)
