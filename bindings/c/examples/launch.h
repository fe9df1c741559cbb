/*
 * Launches the examples' kernels. A real program would compile them with hipcc and use <<<>>>. Here
 * hiprtc compiles them at the first launch, so that the examples build without ROCm.
 */
#ifndef EXAMPLES_LAUNCH_H
#define EXAMPLES_LAUNCH_H

/** Queue the kernel `name`, or end the program. A program has one `source`, and one device. */
void launch_kernel(const char *source, const char *name, int blocks, int threads, void **arguments,
                   void *stream);

#endif
