/* The three ways to run the scenarios. Arguments choose those whose names contain one of them. */
#ifndef FAULTS_PROGRAMS_H
#define FAULTS_PROGRAMS_H

#include "trial.h"

enum { WARMING_CALLS = 2 };

int sweep_main(int argc, char **argv);
int cold_main(int argc, char **argv);
int kill_main(int argc, char **argv);

/** Begin the test of `s` in `mode`, unless the arguments leave it out. */
bool begin_if_chosen(const scenario *s, call_mode mode, int argc, char **argv);

#endif
