/* Two ends of a program that Python code can't see: Ctrl-C in a call that is stuck, and sys.exit.
 */
#ifndef ENDING_H
#define ENDING_H

#include "core.h"

extern PyMethodDef ending_functions[];

#endif
