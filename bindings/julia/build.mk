# Precompile the Julia packages once, rather than in every rank of the first job that loads them.

JULIA_SOURCES := $(wildcard $(foreach package,bindings/julia test/hipsim/julia/AMDGPU, \
                     $(package)/Project.toml $(package)/src/*.jl $(package)/ext/*.jl))
JULIA_STAMP   := $(BUILD)/julia-depot/precompiled

$(JULIA_STAMP): $(JULIA_SOURCES)
	@mkdir -p $(@D)
	@if ci/locate JULIA >/dev/null; then \
	    JULIA_LOAD_PATH='$(CURDIR)/test/hipsim/julia/AMDGPU:' \
	    test/launch --mpi none --timeout 600 julia --startup-file=no -e 'using Gangway, AMDGPU' && touch $@; \
	fi

TEST_PROGRAMS += $(JULIA_STAMP)
DEMO_PROGRAMS += $(JULIA_STAMP)
