PROPERTIES := $(CTEST)/properties

$(PROPERTIES): $(call ctest_objects,test/properties/*.c test/unit/heap/main.c) $(CTEST_UNIT) \
               | $(GANGWAY_LIB)
	$(CC) $(filter %.o,$^) -o $@ $(CTEST_LIBS)
TEST_PROGRAMS += $(PROPERTIES)

# $1 is an MPI family, and $2 its compiler wrapper.
define properties_with_mpi
$(PROPERTIES)_with_$1: $(call ctest_objects,test/properties/beside/*.c,$1/) $(CTEST_UNIT) \
                       $(call ctest_objects,$(addprefix test/properties/,mistakes.c shapes.c task.c)) \
                       | $(GANGWAY_LIB)
	$2 $$(filter %.o,$$^) -o $$@ $$(CTEST_LIBS)
TEST_PROGRAMS += $(PROPERTIES)_with_$1
endef
$(if $(MPICC_OPENMPI),$(eval $(call properties_with_mpi,openmpi,$(MPICC_OPENMPI))))
$(if $(MPICC_MPICH),$(eval $(call properties_with_mpi,mpich,$(MPICC_MPICH))))
