/*
 * Drives the host's C++ compiler. A program is preprocessed, which is quick; the hash of the result
 * names its library in the cache, so a change to any header that it includes is noticed.
 */
#include "kernel/abi.h"
#include "rtc/rtc.h"
#include "runtime/release.h"
#include "runtime/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FLAGS   "-std=gnu++17 -w -O2 -fPIC -fvisibility=hidden -fno-exceptions -fno-strict-aliasing"
#define LIBRARY "-shared unit.ii -o unit.so"

struct job {
    const char *compiler;
    char architecture[32];
    char cache[PATH_MAX], scratch[PATH_MAX + 16];
    FILE *log;
};

static const char *setting(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

static bool complain(const struct job *job, const char *action, const char *path)
{
    fprintf(job->log, "hipsim: cannot %s %s: %s\n", action, path, strerror(errno));
    return false;
}

/* Return the file's bytes followed by a zero, or NULL. */
static char *read_file(const char *folder, const char *name, size_t *bytes)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    struct stat status;
    char *text = fstat(fileno(file), &status) == 0 ? calloc((size_t)status.st_size + 1, 1) : NULL;
    if (text)
        *bytes = fread(text, 1, (size_t)status.st_size, file);
    fclose(file);
    return text;
}

/* Open a file in the scratch folder for appending, making the folders that its name needs. */
static FILE *open_scratch(const struct job *job, const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", job->scratch, name);
    for (char *slash = path + strlen(job->scratch); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    errno = EINVAL;
    FILE *file = strstr(name, "../") ? NULL : fopen(path, "ae");
    if (!file)
        complain(job, "write", name);
    return file;
}

static bool write_sources(const struct job *job, const struct rtc_program *program)
{
    for (int i = 0; i < program->file_count; i++) {
        FILE *file = open_scratch(job, i == 0 ? "unit.cpp" : program->files[i].name);
        if (!file)
            return false;
        if (i == 0)
            fprintf(file, "#line 1 \"%s\"\n", program->files[i].name);
        fputs(program->files[i].text, file);
        fclose(file);
    }
    /* Sources that hipcc also compiles include this; the prelude has already done its job. */
    FILE *file = open_scratch(job, "hip/hip_runtime.h");
    return file && fclose(file) == 0;
}

/* Run the compiler in the scratch folder, and return the file that it makes, or NULL. */
static char *run_compiler(const struct job *job, const char *arguments, const char *product,
                          size_t *bytes)
{
    FILE *output = open_scratch(job, "output");
    char *command;
    if (!output)
        return NULL;
    if (asprintf(&command, "cd \"$0\" && %s " FLAGS " %s >&2 || rm -f %s", job->compiler, arguments,
                 product) >= 0) {
        const char *shell[] = {"/bin/sh", "-c", command, job->scratch, NULL};
        pid_t child = spawn(shell, fileno(output), STDERR_FILENO);
        if (child < 0)
            complain(job, "start", job->compiler);
        /* The host may reap our child for us, so the product tells how it went. */
        while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
        free(command);
    }
    fclose(output);
    return read_file(job->scratch, product, bytes);
}

static void add_quoted(FILE *out, const char *option, const char *text)
{
    fprintf(out, " %s'", option);
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fputc(*text, out);
    }
    fputc('\'', out);
}

static const char *after(const char *prefix, const char *text)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Keep the options that change the meaning of the source; the rest tune code for a GPU. */
static void translate_options(struct job *job, int count, const char *const *options, FILE *out)
{
    for (int i = 0; i < count; i++) {
        const char *option = options[i];
        const char *target = after("--offload-arch=", option);
        if (!target)
            target = after("--gpu-architecture=", option);
        if (target) {
            snprintf(job->architecture, sizeof job->architecture, "%.*s",
                     (int)strspn(target, "abcdefghijklmnopqrstuvwxyz0123456789"), target);
        } else if (after("-D", option) || after("-U", option) || after("-I", option)) {
            const char *value = option[2] || i + 1 == count ? option + 2 : options[++i];
            char folder[PATH_MAX];
            if (option[1] == 'I' && realpath(value, folder))
                value = folder;
            add_quoted(out, (char[]){'-', option[1], '\0'}, value);
        }
    }
}

static char *preprocess(struct job *job, int option_count, const char *const *options)
{
    char *arguments, *source = NULL;
    size_t bytes;
    FILE *out = open_memstream(&arguments, &bytes);
    if (!out)
        return NULL;
    fprintf(out, "-E unit.cpp -o unit.ii -I. -DHIP_VERSION_MAJOR=%d -DHIP_VERSION_MINOR=%d",
            hipsim_version(), release()->minor);
    add_quoted(out, "-include ", simulator_folder());
    fputs("/kernel/prelude.hpp", out);
    translate_options(job, option_count, options, out);
    if (fclose(out) == 0)
        source = run_compiler(job, arguments, "unit.ii", &bytes);
    free(arguments);
    return source;
}

static uint64_t hash(uint64_t state, const char *text)
{
    for (; *text; text++)
        state = (state ^ (unsigned char)*text) * 0x100000001b3U; /* FNV-1a */
    return state;
}

static char *build(const struct job *job, const char *source, const char *name, size_t *bytes)
{
    FILE *unit = open_scratch(job, "unit.ii");
    if (!unit)
        return NULL;
    fprintf(unit,
            "\n# 1 \"hipsim's table of kernels\"\n"
            "extern \"C\" __attribute__((visibility(\"default\"))) "
            "const struct hipsim_module hipsim_module = {%d, \"%s\"};\n",
            HIPSIM_ABI, job->architecture);
    rtc_describe_kernels(source, unit);
    fclose(unit);
    char *code = run_compiler(job, LIBRARY, "unit.so", bytes);
    char from[2 * PATH_MAX], to[2 * PATH_MAX];
    snprintf(from, sizeof from, "%s/unit.so", job->scratch);
    snprintf(to, sizeof to, "%s/%s", job->cache, name);
    if (code && rename(from, to) != 0)
        complain(job, "write", to);
    return code;
}

static char *find_or_build(const struct job *job, const char *source, size_t *bytes)
{
    uint64_t key = 0xcbf29ce484222325U + HIPSIM_ABI;
    key = hash(hash(hash(hash(key, job->compiler), FLAGS LIBRARY), job->architecture), source);
    char name[32];
    snprintf(name, sizeof name, "%016llx.so", (unsigned long long)key);
    char *code = read_file(job->cache, name, bytes);
    if (code)
        return code;

    /* Renaming keeps the cache sound. The lock only spares ranks from all compiling at once. */
    int lock = open(job->cache, O_RDONLY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    code = read_file(job->cache, name, bytes);
    if (!code)
        code = build(job, source, name, bytes);
    if (lock >= 0)
        close(lock);
    return code;
}

static bool make_scratch(struct job *job)
{
    char fallback[PATH_MAX];
    snprintf(fallback, sizeof fallback, "%s/cache", simulator_folder());
    if (access(fallback, W_OK) != 0 && !*setting("HIPSIM_CACHE", "")) { /* it is installed */
        const char *shared = setting("XDG_CACHE_HOME", NULL);
        int length = snprintf(fallback, sizeof fallback - sizeof "/hipsim", "%s%s",
                              shared ? shared : setting("HOME", ""), shared ? "" : "/.cache");
        mkdir(fallback, 0700);
        if ((size_t)length < sizeof fallback - sizeof "/hipsim")
            memcpy(fallback + length, "/hipsim", sizeof "/hipsim");
    }
    snprintf(job->cache, sizeof job->cache, "%s", setting("HIPSIM_CACHE", fallback));
    mkdir(job->cache, 0700);
    snprintf(job->scratch, sizeof job->scratch, "%s/tmp-XXXXXX", job->cache);
    return mkdtemp(job->scratch) || complain(job, "use the cache (HIPSIM_CACHE)", job->cache);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

hiprtcResult rtc_compile(struct rtc_program *program, int option_count, const char *const *options,
                         FILE *log)
{
    struct job job = {setting("HIPSIM_CXX", HIPSIM_CXX), HIPSIM_ARCHITECTURE, "", "", log};
    if (!make_scratch(&job))
        return HIPRTC_ERROR_INTERNAL_ERROR;
    char *source = write_sources(&job, program) ? preprocess(&job, option_count, options) : NULL;
    if (source)
        program->code = find_or_build(&job, source, &program->code_bytes);

    size_t bytes;
    char *output = read_file(job.scratch, "output", &bytes);
    if (output)
        fputs(output, log);
    free(output);
    free(source);
    nftw(job.scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return program->code ? HIPRTC_SUCCESS : HIPRTC_ERROR_COMPILATION;
}
