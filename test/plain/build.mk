# The plain protocol and the PMPI library. $1 is an MPI family, and $2 its compiler wrapper.

define plain_tests
$(CTEST)/plain_protocol_$1: $(call ctest_objects,test/plain/*.c test/plain/protocol/*.c,$1/) \
                            $(CTEST_UNIT) | $(GANGWAY_LIB)
	$2 $$^ -o $$@ $$(CTEST_LIBS)
$(CTEST)/plain_layer_$1: $(call ctest_objects,test/plain/*.c test/plain/layer/*.c,$1/) \
                         $(CTEST_UNIT) | $(TOOL)
	$2 $$^ -o $$@ $$(CTEST_LIBS)
$(CTEST)/plain_ring_$1: $(CTEST)/obj/$1/plain/programs/ring.o | $(GANGWAY_LIB)
	$2 $$^ -o $$@ $$(CTEST_LIBS)
$(CTEST)/plain_linked_$1: $(CTEST)/obj/$1/plain/programs/ring.o | $(PMPI_LAYERS)
	$2 $$^ -o $$@ -lgangway_pmpi_$1 $$(CTEST_LIBS)
TEST_PROGRAMS += $(foreach name,protocol layer ring linked,$(CTEST)/plain_$(name)_$1)
endef
$(if $(MPICC_OPENMPI),$(eval $(call plain_tests,openmpi,$(MPICC_OPENMPI))))
$(if $(MPICC_MPICH),$(eval $(call plain_tests,mpich,$(MPICC_MPICH))))
$(if $(MPICC_ABI),$(eval $(call plain_tests,abi,$(MPICC_ABI))))

# MPICH's `use mpi` has no interfaces for buffers, so their types may seem not to match.
define plain_fortran_tests
$(CTEST)/plain_mpi_$1 $(CTEST)/plain_mpi_f08_$1: test/plain/programs/unported.F90 | $(GANGWAY_LIB)
	@mkdir -p $$(@D)
	$2 -w -fallow-argument-mismatch $$(if $$(findstring f08,$$(@F)),-DF08) $$< -o $$@ $$(CTEST_LIBS)
TEST_PROGRAMS += $(CTEST)/plain_mpi_$1 $(CTEST)/plain_mpi_f08_$1
endef
ifneq ($(and $(FC),$(call fortran_is_gnu,$(FC))),)
$(if $(MPIFC_OPENMPI),$(eval $(call plain_fortran_tests,openmpi,$(MPIFC_OPENMPI))))
$(if $(MPIFC_MPICH),$(eval $(call plain_fortran_tests,mpich,$(MPIFC_MPICH))))
endif

# gcc takes MPICH's MPI_STATUSES_IGNORE for an array that is too short.
$(CTEST)/obj/mpich/plain/%.o $(CTEST)/obj/abi/plain/%.o: CTEST_FLAGS += -Wno-stringop-overflow
