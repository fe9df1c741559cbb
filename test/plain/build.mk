# The plain protocol. $1 is an MPI family, and $2 its compiler wrapper.

define plain_tests
$(CTEST)/plain_protocol_$1: $(call ctest_objects,test/plain/*.c test/plain/protocol/*.c,$1/) \
                            $(CTEST_UNIT) | $(GANGWAY_LIB)
	$2 $$^ -o $$@ $$(CTEST_LIBS)
TEST_PROGRAMS += $(CTEST)/plain_protocol_$1
endef
$(if $(MPICC_OPENMPI),$(eval $(call plain_tests,openmpi,$(MPICC_OPENMPI))))
$(if $(MPICC_MPICH),$(eval $(call plain_tests,mpich,$(MPICC_MPICH))))
$(if $(MPICC_ABI),$(eval $(call plain_tests,abi,$(MPICC_ABI))))
