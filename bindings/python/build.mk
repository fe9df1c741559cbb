# The Python package's extension, for PYTHON and for the tests' interpreter, if they have headers.
# From 3.11 on, one file serves every version.

PYTHON ?= python3

python_target = $(shell $1 -c 'import os, sys, sysconfig as c; i = c.get_path("include"); \
    stable = sys.version_info >= (3, 11) and not c.get_config_var("Py_GIL_DISABLED"); \
    suffix = ".abi3.so" if stable else c.get_config_var("EXT_SUFFIX"); \
    sys.version_info >= (3, 8) and sys.implementation.name == "cpython" and \
    os.path.exists(i + "/Python.h") and print(suffix + "=" + i)' 2>/dev/null)
PYTHON_TARGETS := $(foreach each,$(PYTHON) $(call locate,TEST_PYTHON),$(call python_target,$(each)))
python_headers = $(patsubst $1=%,%,$(firstword $(filter $1=%,$(PYTHON_TARGETS))))

EXTENSION_SOURCES := $(wildcard bindings/python/extension/*.c)
EXTENSIONS := $(sort $(foreach each,$(PYTHON_TARGETS), \
                  $(BUILD)/lib/gangway/python/_extension$(firstword $(subst =, ,$(each)))))

$(EXTENSIONS): $(BUILD)/lib/gangway/python/_extension%: $(wildcard bindings/python/extension/*) \
                                                        include/gangway.h
	@mkdir -p $(@D)
	$(CC) -std=c11 -Iinclude -isystem $(call python_headers,$*) -shared -fPIC -pthread \
	    -fvisibility=hidden -fno-plt $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) \
	    $(EXTENSION_SOURCES) -ldl -o $@

ALL += $(EXTENSIONS)
