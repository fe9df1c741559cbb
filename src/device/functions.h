/*
 * What to make of a list of X(name, result, parameters): the members of a `struct functions`, and
 * the rows that library_bind needs to fill it in.
 */
#ifndef GW_DEVICE_FUNCTIONS_H
#define GW_DEVICE_FUNCTIONS_H

#include "base/library.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration. */
#define DECLARE(name, result, parameters)  result(*name) parameters;
#define REQUIRED(name, result, parameters) {#name, offsetof(struct functions, name), false},
#define OPTIONAL(name, result, parameters) {#name, offsetof(struct functions, name), true},

#endif
