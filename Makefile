# Gangway. `make help` lists the targets and the settings.

PREFIX ?= /usr/local
# Not from the environment, where the name may mean anything: `make clean` empties this folder.
BUILD  := build
DEPS   ?= build/deps
JOBS   ?= $(shell nproc 2>/dev/null || echo 2)

CFLAGS   ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow $(if $(filter 1,$(WERROR)),-Werror)

# make's own default is f77.
ifeq ($(origin FC),default)
FC := gfortran
endif

export GANGWAY_BUILD := $(abspath $(BUILD))
export GANGWAY_DEPS  := $(abspath $(DEPS))

# Each is empty when it is not found. One that the user has set, even to nothing, is kept.
# The C wrappers come first, because a Fortran wrapper is looked for beside its C wrapper.
TOOLS := MPICC_OPENMPI MPICC_MPICH MPICC_ABI MPIFC_OPENMPI MPIFC_MPICH FLANG
locate = $(shell GANGWAY_DEPS='$(GANGWAY_DEPS)' $(foreach t,$(TOOLS),$(call if_set,$t,$t='$($t)')) \
                 ci/locate $1)
if_set = $(if $(filter undefined,$(origin $1)),,$2)
$(foreach tool,$(TOOLS),$(if $(call if_set,$(tool),set),,$(eval $(tool) := $(call locate,$(tool)))))
ifneq ($(FLANG),)
export FLANG
endif

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
MAKEFLAGS += --no-print-directory

# Each part adds its products to these.
ALL :=
TEST_PROGRAMS :=
SLOW_PROGRAMS :=
DEMO_PROGRAMS :=

-include src/build.mk
-include src/pmpi/build.mk
-include src/tool/build.mk
-include test/hipsim/build.mk
-include test/build.mk
-include bindings/fortran/build.mk
-include bindings/julia/build.mk
-include bindings/python/build.mk
-include $(filter-out test/hipsim/%,$(wildcard test/*/build.mk))

.PHONY: all install uninstall dist test-programs slow-programs demo-programs deps test test-slow \
        test-gpu demo lint format clean distclean help

all: $(ALL) ## Build the libraries, with a module for each MPI that is found; installs nothing

# Through the environment, where no character in a path needs quoting.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

install: all ## Build, and install in PREFIX, or for a package in DESTDIR/PREFIX
	@ci/packaging/install '$(BUILD)'

uninstall: ## Remove what `make install` put in PREFIX
	@ci/packaging/install --uninstall

dist: ## Write the last commit as a tarball in BUILD
	@ci/packaging/dist '$(BUILD)'

test-programs: $(ALL) $(TEST_PROGRAMS) ## Build the tests without running them
slow-programs: test-programs $(SLOW_PROGRAMS)
demo-programs: $(ALL) $(DEMO_PROGRAMS)

deps: ## Install what the tests need and the machine lacks
	@ci/install test

# `test` and `demo` build in a second make, which finds the tools that were just installed.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
ON_SIM   = $(if $(filter 1,$(REHEARSE)),--sim)

test: deps ## Install what is missing, build, and run the tests (TESTS='PATTERN...' picks some)
	@$(MAKE) -s $(PARALLEL) test-programs
	@set -f; test/run $(TESTS)

test-slow: ## The same for the tests that are too slow for `make test`
	@ci/install test slow
	@$(MAKE) -s $(PARALLEL) slow-programs
	@set -f; test/run --slow $(TESTS)

test-gpu: export LAUNCHER := $(LAUNCHER)
test-gpu: ## Test and measure this machine's GPU, and write a report (without one: REHEARSE=1)
	@test/gpu $(ON_SIM) --look
	@$(MAKE) -s $(PARALLEL) test-programs
	@set -f; test/gpu $(ON_SIM) --launcher "$$LAUNCHER" $(TESTS)

demo: ## Install what is missing, build, and run heat diffusion in Julia and in Fortran
	@ci/install demo
	@$(MAKE) -s $(PARALLEL) demo-programs
	@test/demo

lint: all ## Run the linters (`ci/install lint` installs them)
	@ci/lint

format: ## Format the C, C++, HIP and Python sources in place
	@ci/lint --format

clean: ## Remove what was built, but keep the installed dependencies
	@test ! -d '$(GANGWAY_BUILD)' || find '$(GANGWAY_BUILD)' -mindepth 1 -maxdepth 1 \
	    ! -path '$(GANGWAY_DEPS)' -exec rm -rf {} +

distclean: ## Remove what was built, and the dependencies under build/deps
	rm -rf '$(GANGWAY_BUILD)' '$(GANGWAY_DEPS)'

ifneq ($(filter clean distclean,$(MAKECMDGOALS)),)
ifneq ($(filter $(patsubst %/,%,$(GANGWAY_BUILD))/% $(GANGWAY_DEPS)/%,$(CURDIR)/),)
$(error BUILD and DEPS must not hold the sources, or cleaning would remove them)
endif
endif
ifeq ($(filter distclean,$(MAKECMDGOALS)) $(origin DEPS),distclean environment)
$(error DEPS=$(DEPS) comes from the environment; to remove that folder, name it after `make`)
endif

help: ## Show this list
	@echo 'Targets:'
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-15s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
	@echo 'Settings (make NAME=VALUE); WERROR=1 makes warnings errors:'
	@$(foreach name,PREFIX BUILD DEPS JOBS CC CXX FC CFLAGS $(TOOLS), \
	    printf '  %-15s %s\n' $(name) '$(or $($(name)),(not found))';)
