/*
 * Usage: nvrtc MAJOR NAME...
 *
 * Compile the embedded sources with the real NVRTC of that version, which is on the library path,
 * as Gangway does, and find each named kernel in the result. It needs no driver.
 */
#include <elf.h>
#include <stdlib.h>

#include "check.h"
#include "device/nvrtc.h"
#include "sources.h"

/* A kernel that is unrolled by mistake is ten times this, and takes a minute to compile. */
enum { LARGEST_IMAGE = 1 << 20 };

static char **names;
static int name_count;

/* The code of a kernel is in the section .text.NAME. */
static bool holds_kernel(const char *image, const char *name)
{
    const Elf64_Ehdr *header = (const void *)image;
    const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);
    const char *titles = image + sections[header->e_shstrndx].sh_offset;
    for (int i = 0; i < header->e_shnum; i++) {
        const char *title = titles + sections[i].sh_name;
        if (strncmp(title, ".text.", 6) == 0 && strcmp(title + 6, name) == 0)
            return true;
    }
    return false;
}

static void kernels_compile_for_sm_90(void)
{
    void *images[LENGTH(sources)] = {0};
    bool sound = CHECKF(name_count > 0, "no kernel was named");
    for (int i = 0; i < LENGTH(sources) && sound; i++) {
        size_t bytes = 0;
        check_step("source %d", i);
        gw_status status = nvrtc_compile(sources[i], "sm_90", &images[i], &bytes);
        sound = CHECKF(status == GW_OK, "%s", status_message()) &&
                CHECK(bytes > sizeof(Elf64_Ehdr) && memcmp(images[i], ELFMAG, SELFMAG) == 0) &&
                CHECK_EQ(((Elf64_Ehdr *)images[i])->e_machine, EM_CUDA) &&
                CHECKF(bytes <= LARGEST_IMAGE, "the image has %zu bytes", bytes);
    }
    for (int name = 0; name < name_count && sound; name++) {
        int holders = 0;
        for (int i = 0; i < LENGTH(sources); i++)
            holders += holds_kernel(images[i], names[name]);
        CHECKF(holders == 1, "%s is in %d of the sources", names[name], holders);
    }
    for (int i = 0; i < LENGTH(sources); i++)
        free(images[i]);
}

static void gpu_newer_than_the_compiler_gets_ptx_without_fused_arithmetic(void)
{
    void *image = NULL;
    size_t bytes = 0;
    const char *source = "extern \"C\" __global__ void axpy(float *x) { *x = x[1] * x[2] + x[3]; }";
    if (!CHECKF(nvrtc_compile(source, "sm_990", &image, &bytes) == GW_OK, "%s", status_message()))
        return;
    CHECK_EQ(strlen(image) + 1, bytes);
    CHECK_CONTAINS(image, ".entry axpy");
    CHECK_CONTAINS(image, "mul.rn.f32");
    free(image);
}

static void bad_source_fails_with_the_compilers_words(void)
{
    void *image = NULL;
    size_t bytes = 0;
    const char *source = "__global__ void broken() { misspelt(); }";
    CHECK_EQ(nvrtc_compile(source, "sm_80", &image, &bytes), GW_ERR_DEVICE);
    CHECK_CONTAINS(status_message(), "identifier \"misspelt\" is undefined");
    CHECK(image == NULL);
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(kernels_compile_for_sm_90),
        TEST(gpu_newer_than_the_compiler_gets_ptx_without_fused_arithmetic),
        TEST(bad_source_fails_with_the_compilers_words),
    };
    if (argc < 2)
        return 2;
    nvrtc_attach((int32_t)strtol(argv[1], NULL, 10));
    const char *compiler = nvrtc_identity();
    printf("# %s\n", compiler ? compiler : "NVRTC was not found");
    names = argv + 2;
    name_count = argc - 2;
    return compiler ? check_main(0, NULL, tests, LENGTH(tests)) : 1;
}
