/* What settings mean, as people type them. */
#include "base/settings.h"
#include "check.h"

#define K INT64_C(1024)

static const struct {
    const char *name;
    const int64_t *value;
    int64_t meaning;
    const char *texts[10];
} spellings[] = {
    {"kernels",
     &settings.kernels,
     1,
     {"on", "1", "true", "Yes", "y", ".TRUE.", "enabled", "auto", "'1'"}},
    {"kernels",
     &settings.kernels,
     0,
     {"off", "0", "False", "no", "N", "none", "disable", "\"no\"\r"}},
    {"check", &settings.check, 1, {"TRUE", "yes"}},
    {"check", &settings.check, 0, {"false", "no"}},
    {"alone", &settings.alone, 0, {"false", "no"}},
    {"chunk",
     &settings.chunk,
     512 * K,
     {"0.5M", ".5 MiB", "512Ki", "+512k", "524288 bytes", "524288.0"}},
    {"chunk", &settings.chunk, 4096 * K, {"auto", "default", "\"\"", "4.0M"}},
    {"timeout",
     &settings.timeout,
     30000,
     {"30", "30sec", "30 Seconds", "0.5 minutes", "30000msec"}},
    {"timeout", &settings.timeout, 1000, {"1"}},
    {"timeout", &settings.timeout, 5400000, {"1.5h", "1.5 hours", "90mins"}},
    {"timeout", &settings.timeout, 0, {"0", "off", "no", "false", "never", "inf"}},
    {"log", &settings.log, 0, {"off", "0", "false", "no"}},
    {"log", &settings.log, INT32_MAX, {"on", "1", "true", "all"}},
    {"log", &settings.log, LOG_ROUTE | LOG_INIT, {"route;init", "routes + init", "'init, route'"}},
    {"simd", &settings.simd, SIMD_AVX512, {"auto", "on", "AVX-512", "native"}},
    {"simd", &settings.simd, SIMD_PORTABLE, {"off", "none", "scalar"}},
    {"aware", &settings.aware, 0, {"no", "0"}},
    {"aware", &settings.aware, INT32_MAX, {"yes", "1"}},
    {"aware", &settings.aware, 1 << 3, {"reduce-scatter"}},
    {"progress", &settings.progress, PROGRESS_OFF, {"0", "no", "none"}},
    {"progress", &settings.progress, PROGRESS_AUTO, {"on", "default"}},
    {"runtime", &settings.runtime, RUNTIME_HIP, {"ROCm", "AMD"}},
    {"runtime", &settings.runtime, RUNTIME_CUDA, {"NVIDIA"}},
    {"mpi", &settings.mpi, FAMILY_OPENMPI, {"Open MPI", "open-mpi", "ompi"}},
    {"mpi", &settings.mpi, FAMILY_MPICH, {"cray-mpich"}},
    {"route", &settings.protocol, GW_PROTOCOL_RCCL, {"NCCL", "staged;rccl"}},
};

static void each_spelling_has_its_meaning(void)
{
    for (int i = 0; i < LENGTH(spellings); i++)
        for (const char *const *text = spellings[i].texts; *text; text++) {
            check_step("%s=%s", spellings[i].name, *text);
            CHECK_EQ(settings_override(spellings[i].name, *text), GW_OK);
            CHECK_EQ(*spellings[i].value, spellings[i].meaning);
        }
}

static void what_is_unclear_is_refused(void)
{
    static const char *const cases[][2] = {
        {"chunk", "1,024"},   {"chunk", "0,5M"},          {"chunk", "off"},
        {"chunk", "1.2.3M"},  {"chunk", "999999999999G"}, {"timeout", "on"},
        {"timeout", "10:00"}, {"timeout", "0.0001"},      {"timeout", "-5"},
        {"timeout", "."},     {"route", "off"},           {"mpi", "rocm"},
        {"check", "2"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        check_step("%s=%s", cases[i][0], cases[i][1]);
        CHECK_EQ(settings_override(cases[i][0], cases[i][1]), GW_ERR_SETTING);
    }
}

static void path_loses_its_quotes(void)
{
    CHECK_EQ(settings_override("cache_dir", "\"/a b\""), GW_OK);
    CHECK_TEXT(settings.cache_dir, "/a b");
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {TEST(each_spelling_has_its_meaning),
                                       TEST(what_is_unclear_is_refused),
                                       TEST(path_loses_its_quotes)};
    return check_main(argc, argv, tests, LENGTH(tests));
}
