/* gangway._extension: the path of a call, from Python's arguments to the library's. */
#include "arguments.h"
#include "communicator.h"
#include "completion.h"
#include "dlpack.h"
#include "ending.h"
#include "library.h"
#include "operator.h"
#include "owners.h"
#include "persistent.h"
#include "probes.h"
#include "specs.h"
#include "status.h"
#include "view_object.h"
#include "waiting.h"

__attribute__((visibility("default"))) PyMODINIT_FUNC PyInit__extension(void);

PyMODINIT_FUNC PyInit__extension(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "gangway._extension",
                                     .m_size = -1};
    PyMethodDef *const functions[] = {arguments_functions, ending_functions,  owners_functions,
                                      specs_functions,     waiting_functions, NULL};
    OWNED *module = library_bind() ? PyModule_Create(&definition) : NULL;
    for (int i = 0; module && functions[i]; i++)
        if (PyModule_AddFunctions(module, functions[i]) < 0)
            return NULL;
    return module && arguments_start() && dlpack_start() && element_start(module) &&
                   view_object_start(module) && operator_start(module) && status_start(module) &&
                   request_start(module, completion_methods, persistent_methods) &&
                   probes_start(module) && communicator_start(module)
               ? held(module)
               : NULL;
}
