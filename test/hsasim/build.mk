# The HSA face of each simulated HIP, in a folder of its own so that it can be left off the path.

HSA_OBJECTS := $(patsubst test/%.c,$(SIM)/obj/%.o,$(wildcard test/hsasim/*.c))
HSA_FACES   := $(SIM_VERSIONS:%=$(SIM)/hip%/hsa/libhsa-runtime64.so.1)

$(HSA_OBJECTS): $(SIM)/obj/%.o: test/%.c
	@mkdir -p $(@D)
	$(CC) $(SIM_CFLAGS) -MMD -MP -c -o $@ $<

# Not symbolic: UCX hooks HSA's free by patching the tables of its callers, and this is one.
define hsa_face
$(SIM)/hip$1/hsa/libhsa-runtime64.so.1: $(HSA_OBJECTS) $(SIM)/hip$1/libamdhip64.so.$1
	@mkdir -p $$(@D)
	$$(SIM_LINK) -shared -Wl,-soname,$$(@F),-z,nodelete,--version-script,test/hsasim/exports.map \
	    -o $$@ $$^ -ldl
endef
$(foreach version,$(SIM_VERSIONS),$(eval $(call hsa_face,$(version))))

ifneq ($(shell $(CC) $(CPPFLAGS) -E -include hsa/hsa_ext_amd.h -xc /dev/null >/dev/null 2>&1 && echo yes),)
ALL += $(if $(filter $(SIM_FILES),$(ALL)),$(HSA_FACES))
endif
