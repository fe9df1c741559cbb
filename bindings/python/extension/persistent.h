/* The calls that run a persistent request. */
#ifndef PERSISTENT_H
#define PERSISTENT_H

#include "core.h"

extern PyMethodDef persistent_methods[];

#endif
