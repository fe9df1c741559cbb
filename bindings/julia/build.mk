# Precompile the Julia packages once, rather than in every rank of the first job that loads them.

JULIA_SOURCES := $(wildcard $(foreach package,bindings/julia test/hipsim/julia/AMDGPU, \
                     $(package)/Project.toml $(package)/src/*.jl $(package)/ext/*.jl $(package)/ext/*/*.jl))
JULIA_STAMP   := $(BUILD)/julia-depot/precompiled

# The stem names the Julia to ci/locate. One that is not installed is passed over.
$(JULIA_STAMP)-%: $(JULIA_SOURCES)
	@mkdir -p $(@D)
	@if julia=$$(ci/locate $*); then \
	    JULIA=$$julia JULIA_LOAD_PATH='$(CURDIR)/test/hipsim/julia/AMDGPU:' \
	    test/launch --mpi none --timeout 600 julia --startup-file=no -e 'using Gangway, AMDGPU' \
	    && touch $@; \
	fi

TEST_PROGRAMS += $(JULIA_STAMP)-JULIA
SLOW_PROGRAMS += $(JULIA_STAMP)-JULIA_NEWEST
DEMO_PROGRAMS += $(JULIA_STAMP)-JULIA
