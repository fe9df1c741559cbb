/* Finding the libraries of a vendor's toolkit. */
#ifndef GW_DEVICE_TOOLKIT_H
#define GW_DEVICE_TOOLKIT_H

#include "device/runtime.h"

/*
 * Open one of `files` from the library path, or else from where the toolkit is installed. With a
 * `sibling`, the folder of the library that holds that address comes between. Null if there is
 * none; toolkit_complaint then says why one that exists didn't load, or is empty.
 */
void *toolkit_open(enum vendor vendor, const char *const *files, size_t count, const void *sibling);
const char *toolkit_complaint(void);

/* The library in the process that defines `symbol`, or null. See library_providers. */
void *toolkit_present(const char *prefix, const char *symbol);

#endif
