# libgangway, and for each MPI whose compiler wrapper was found, its module and its link stub.

GANGWAY_LIB := $(BUILD)/lib/libgangway.so

FFI_CFLAGS ?= $(shell pkg-config --cflags libffi 2>/dev/null)
FFI_LIBS   ?= $(shell pkg-config --libs libffi 2>/dev/null || echo -lffi)
$(BUILD)/obj/src/reduce/closure.o: CORE_FLAGS += $(FFI_CFLAGS)

CORE_FLAGS = -std=c11 -D_GNU_SOURCE -Iinclude -Isrc -I$(BUILD)/gen -fPIC -pthread \
             -fno-semantic-interposition -fno-plt $(WARNINGS) $(CPPFLAGS) $(CFLAGS)

CORE_FOLDERS   := api base call device driver heap layout mpi object onesided pipeline plan protocol reduce
CORE_SOURCES   := $(wildcard $(addsuffix /*.c,$(addprefix src/,$(CORE_FOLDERS))))
ifeq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
CORE_SOURCES   := $(filter-out src/reduce/loops_avx% src/layout/tiles_avx%,$(CORE_SOURCES))
endif
CORE_OBJECTS   := $(CORE_SOURCES:%.c=$(BUILD)/obj/%.o)
MODULE_SOURCES := $(filter-out %/link.c,$(wildcard src/mpi/module/*.c))

$(CORE_OBJECTS): $(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CORE_FLAGS) -MMD -MP -c $< -o $@

# The loops are left to the vectoriser, but must round exactly as the GPU does, whatever CFLAGS says.
$(BUILD)/obj/src/reduce/loops_%.o: CORE_FLAGS += -O3 -funroll-loops -fno-fast-math -ffp-contract=off \
                                                 -fno-trapping-math
$(BUILD)/obj/src/reduce/scatter_host.o: CORE_FLAGS += -fno-fast-math -ffp-contract=off
$(BUILD)/obj/src/reduce/loops_avx2.o: CORE_FLAGS += -mavx2 -mf16c
$(BUILD)/obj/src/reduce/loops_avx512.o: CORE_FLAGS += -mavx512f -mavx512bw -mavx512dq -mavx512vl
$(BUILD)/obj/src/layout/tiles_avx2.o: CORE_FLAGS += -mavx2

-include $(CORE_OBJECTS:.o=.d)

# A kernel is embedded as the bytes of its source, after the headers that it shares with the host.
$(BUILD)/gen/pack_source.inc: src/device/word.h \
                              $(addprefix src/layout/,segment.h segment_tiles.h pack.hip)
$(BUILD)/gen/fold_source.inc: src/reduce/scalar.h src/reduce/fold_job.h src/reduce/fold.hip
$(BUILD)/gen/scatter_source.inc: $(addprefix src/reduce/,scalar.h scatter_job.h scatter.hip)
$(BUILD)/gen/heap_source.inc: include/gangway_device.h src/device/word.h \
                              $(addprefix src/heap/,header.h jobs.h heap.hip)
$(BUILD)/gen/%_source.inc:
	@mkdir -p $(@D)
	{ cat $^ | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'; echo 0; } > $@

$(BUILD)/obj/src/layout/pack_device.o: $(BUILD)/gen/pack_source.inc
$(BUILD)/obj/src/reduce/fold_device.o: $(BUILD)/gen/fold_source.inc
$(BUILD)/obj/src/reduce/scatter_device.o: $(BUILD)/gen/scatter_source.inc
$(BUILD)/obj/src/heap/kernels.o: $(BUILD)/gen/heap_source.inc

# nodelete: MPI keeps callbacks into the library until the process ends.
$(GANGWAY_LIB).1: $(CORE_OBJECTS) src/libgangway.map
	@mkdir -p $(@D)
	$(CC) -shared -pthread $(CFLAGS) $(LDFLAGS) -Wl,-soname,$(@F),-z,defs,-z,nodelete \
	    -Wl,--version-script=src/libgangway.map $(CORE_OBJECTS) $(FFI_LIBS) -ldl -o $@

$(GANGWAY_LIB): $(GANGWAY_LIB).1
	ln -sf $(<F) $@

HEADERS := $(addprefix $(BUILD)/,$(wildcard include/*.h))
$(HEADERS): $(BUILD)/%: %
	@mkdir -p $(@D)
	cp $< $@

ALL += $(GANGWAY_LIB) $(HEADERS)

# $1 is the family and $2 its wrapper. The module is linked by the plain compiler, without any MPI:
# see src/mpi/module/link.c.
define mpi_module
$(BUILD)/obj/$1/%.o: src/mpi/module/%.c src/mpi/module/native.h src/mpi/module.h \
                     src/mpi/collective.h src/mpi/typemap.h include/gangway.h
	@mkdir -p $$(@D)
	$2 $$(CORE_FLAGS) -fvisibility=hidden -c $$< -o $$@

$(BUILD)/lib/libgangway_mpi_$1.so: $(MODULE_SOURCES:src/mpi/module/%.c=$(BUILD)/obj/$1/%.o)
	@mkdir -p $$(@D)
	$$(CC) -shared $$(CFLAGS) $$(LDFLAGS) $$^ -o $$@

$(BUILD)/lib/libgangway_link_$1.so: src/mpi/module/link.c
	@mkdir -p $$(@D)
	$2 -shared -fPIC $$(LDFLAGS) -Wl,--no-as-needed $$< -o $$@

MPI_MODULES += $(BUILD)/lib/libgangway_mpi_$1.so $(BUILD)/lib/libgangway_link_$1.so
endef

MPI_MODULES :=
$(if $(MPICC_OPENMPI),$(eval $(call mpi_module,openmpi,$(MPICC_OPENMPI))))
$(if $(MPICC_MPICH),$(eval $(call mpi_module,mpich,$(MPICC_MPICH))))
$(if $(MPICC_ABI),$(eval $(call mpi_module,abi,$(MPICC_ABI))))
ALL += $(MPI_MODULES)

# Whatever links the library needs the modules to run.
$(GANGWAY_LIB): | $(MPI_MODULES)
