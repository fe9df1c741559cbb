/*
 * Usage: kernels NAME...
 *
 * Compile the embedded sources with the real hiprtc, as Gangway does, and find each named kernel in
 * the result, without scratch memory. GANGWAY_HIP_LIBRARY names the real runtime, which needs no
 * GPU for this.
 */
#include <elf.h>
#include <stdlib.h>

#include "base/settings.h"
#include "check.h"
#include "device/runtime.h"
#include "sources.h"

/* As devices name themselves, and their number in the flags of an ELF header. */
static const struct target {
    const char *architecture;
    unsigned machine;
} targets[] = {{"gfx90a:sramecc+:xnack-", 0x3f}, {"gfx942:sramecc+:xnack-", 0x4c}};

enum { MACHINE_MASK = 0xff, OS_AMD_HSA = 64 };

static const struct runtime *hip;

static bool is_code_for(const struct target *target, const void *image, size_t bytes)
{
    const Elf64_Ehdr *header = image;
    return CHECK(bytes > sizeof *header && memcmp(image, ELFMAG, SELFMAG) == 0) &&
           CHECK_EQ(header->e_ident[EI_OSABI], OS_AMD_HSA) && CHECK_EQ(header->e_type, ET_DYN) &&
           CHECK_EQ(header->e_machine, EM_AMDGPU) &&
           CHECK_EQ(header->e_flags & MACHINE_MASK, target->machine) &&
           CHECK(header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) <= bytes);
}

/* HIP finds a kernel by its descriptor, the exported symbol NAME.kd. */
static bool holds_kernel(const char *image, const char *name)
{
    char descriptor[256];
    snprintf(descriptor, sizeof descriptor, "%s.kd", name);
    const Elf64_Ehdr *header = (const void *)image;
    const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_DYNSYM)
            continue;
        const Elf64_Sym *symbols = (const void *)(image + table->sh_offset);
        const char *names = image + sections[table->sh_link].sh_offset;
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
            if (symbols[i].st_shndx != SHN_UNDEF &&
                strcmp(names + symbols[i].st_name, descriptor) == 0)
                return true;
    }
    return false;
}

/*
 * A code object's metadata is MessagePack, with a map for each kernel. There a key is followed by
 * its value, and 0 and false take one byte.
 */
static void check_has_no_scratch(const char *image, size_t bytes, int kernels)
{
    static const struct {
        const char *key;
        unsigned char none;
    } facts[] = {{".private_segment_fixed_size", 0},
                 {".sgpr_spill_count", 0},
                 {".vgpr_spill_count", 0},
                 {".uses_dynamic_stack", 0xc2}};
    for (int i = 0; i < LENGTH(facts); i++) {
        size_t length = strlen(facts[i].key);
        int found = 0;
        for (const char *at = image;
             (at = memmem(at, bytes - 1 - (size_t)(at - image), facts[i].key, length)); found++) {
            at += length;
            CHECKF((unsigned char)*at == facts[i].none, "%s is set", facts[i].key);
        }
        CHECKF(found == kernels, "%s is there %d times for %d kernels", facts[i].key, found,
               kernels);
    }
}

static void kernels_compile_for(const struct target *target, char **names, int count)
{
    void *images[LENGTH(sources)] = {0};
    bool sound = CHECKF(count > 0, "no kernel was named");
    for (int i = 0; i < LENGTH(sources) && sound; i++) {
        size_t bytes = 0;
        check_step("source %d", i);
        gw_status status = hip->compile(sources[i], target->architecture, &images[i], &bytes);
        sound = CHECKF(status == GW_OK, "%s", status_message()) &&
                is_code_for(target, images[i], bytes);
        int kernels = 0;
        for (int name = 0; name < count && sound; name++)
            kernels += holds_kernel(images[i], names[name]);
        if (sound)
            check_has_no_scratch(images[i], bytes, kernels);
    }
    for (int name = 0; name < count && sound; name++) {
        int holders = 0;
        for (int i = 0; i < LENGTH(sources); i++)
            holders += holds_kernel(images[i], names[name]);
        CHECKF(holders == 1, "%s is in %d of the sources listed here", names[name], holders);
    }
    for (int i = 0; i < LENGTH(sources); i++)
        free(images[i]);
}

static void compiler_lies_beside_the_runtime(void)
{
    if (!CHECKF(settings_load() == GW_OK && hip_open(true, &hip) == GW_OK, "%s", status_message()))
        return;
    const char *runtime = settings.hip_library ? settings.hip_library : "";
    const char *file = strrchr(runtime, '/');
    if (!CHECKF(file != NULL, "GANGWAY_HIP_LIBRARY must be the path of the real runtime"))
        return;
    char expected[4096];
    snprintf(expected, sizeof expected, " at %.*s/libhiprtc.so", (int)(file - runtime), runtime);
    CHECK_CONTAINS(hip->compiler(), expected);
}

static void bad_source_fails_with_the_compilers_words(void)
{
    void *image = NULL;
    size_t bytes = 0;
    const char *source = "__global__ void broken() { misspelt(); }";
    CHECK_EQ(hip->compile(source, targets[0].architecture, &image, &bytes), GW_ERR_DEVICE);
    CHECK_CONTAINS(status_message(), "undeclared identifier 'misspelt'");
    CHECK(image == NULL);
}

int main(int argc, char **argv)
{
    static const check_test first[] = {TEST(compiler_lies_beside_the_runtime)};
    static const check_test last[] = {TEST(bad_source_fails_with_the_compilers_words)};
    check_run(0, NULL, first, LENGTH(first));
    if (check_state.failed_tests > 0)
        return 1;
    for (int i = 0; i < LENGTH(targets); i++) {
        char name[128];
        snprintf(name, sizeof name, "kernels_compile_without_scratch_for_%s",
                 targets[i].architecture);
        check_begin(name);
        kernels_compile_for(&targets[i], argv + 1, argc - 1);
        check_end();
    }
    return check_main(0, NULL, last, LENGTH(last));
}
