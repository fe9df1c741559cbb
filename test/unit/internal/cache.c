/* The kernel cache, in a temporary folder and behind a runtime that only counts compilations. */
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/settings.h"
#include "check.h"
#include "device/cache.h"
#include "device/kernel.h"

enum { ANOTHER_USER = 65534 };

static const char *compiler_name = "compiler";
static const char *architecture = "gfx90a";
static const char *source = "source";
static int compilations, refusals;

static const char *compiler(void)
{
    return compiler_name;
}

static gw_status describe(int32_t device, struct device_description *description)
{
    (void)device;
    snprintf(description->architecture, DEVICE_TEXT, "%s", architecture);
    return GW_OK;
}

static gw_status compile(const char *text, const char *target, void **image, size_t *bytes)
{
    (void)target;
    compilations++;
    *image = strdup(text);
    *bytes = strlen(text) + 1;
    return *image ? GW_OK : GW_ERR_NO_MEMORY;
}

/* The function is the image itself, so that a test can see what would have run. */
static gw_status load(const void *image, const char *name, void **function)
{
    (void)name;
    *function = (void *)image;
    if (refusals == 0)
        return GW_OK;
    refusals--;
    return GW_ERR_DEVICE;
}

/* Get the kernel as a new process would. It must come, whatever state the cache is in. */
static bool compiles(void)
{
    struct kernel kernel = {.name = "kernel", .source = source};
    int before = compilations;
    char *image = kernel_function(&kernel, 0);
    CHECK_TEXT(image, source);
    free(image);
    return compilations > before;
}

static void check_is_replaced(void)
{
    CHECK(compiles());
    CHECK(!compiles());
}

static const char *only_file(const char *folder)
{
    static char path[PATH_MAX];
    glob_t found = {0};
    snprintf(path, sizeof path, "%s/*", folder);
    if (CHECK_EQ(glob(path, 0, NULL, &found), 0) && CHECK_EQ(found.gl_pathc, 1))
        snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

/* Fill a new cache, and return the path of its file. */
static const char *fill(const char *folder)
{
    check_is_replaced();
    return only_file(folder);
}

static const char *fill_own_folder(void)
{
    settings.cache_dir = check_state.name;
    return fill(settings.cache_dir);
}

static struct stat facts_of(const char *path)
{
    struct stat facts = {0};
    CHECK_EQ(stat(path, &facts), 0);
    return facts;
}

static void missing_folders_are_made_private(void)
{
    settings.cache_dir = "not/there/yet";
    mode_t mask = umask(0);
    CHECK_EQ(facts_of(fill(settings.cache_dir)).st_mode & ALLPERMS, 0600);
    CHECK_EQ(facts_of(settings.cache_dir).st_mode & ALLPERMS, 0700);
    umask(mask);
}

static void folder_defaults_to_xdg_then_home_then_none(void)
{
    settings.cache_dir = NULL;
    setenv("XDG_CACHE_HOME", "xdg", 1);
    setenv("HOME", "home", 1);
    fill("xdg/gangway");
    setenv("XDG_CACHE_HOME", "", 1);
    fill("home/.cache/gangway");
    unsetenv("HOME");
    CHECK(compiles());
}

static void compiler_architecture_and_source_are_all_in_the_key(void)
{
    fill_own_folder();
    const char **inputs[] = {&compiler_name, &architecture, &source};
    for (int i = 0; i < LENGTH(inputs); i++) {
        const char *usual = *inputs[i];
        *inputs[i] = "another";
        check_is_replaced();
        *inputs[i] = usual;
        CHECK(!compiles());
    }
}

static void file_with_any_byte_changed_is_replaced(void)
{
    const char *path = fill_own_folder();
    for (off_t at = facts_of(path).st_size; at-- > 0;) {
        check_step("byte %ld", (long)at);
        unsigned char byte = 0;
        int file = open(path, O_RDWR);
        CHECK_EQ(pread(file, &byte, 1, at), 1);
        byte ^= 1U << at % 8;
        CHECK_EQ(pwrite(file, &byte, 1, at), 1);
        close(file);
        check_is_replaced();
    }
}

static void file_of_any_other_length_is_replaced(void)
{
    const char *path = fill_own_folder();
    off_t whole = facts_of(path).st_size;
    for (off_t length = 0; length < 2 * whole; length++) {
        check_step("%ld bytes", (long)length);
        CHECK_EQ(truncate(path, length), 0);
        CHECK_EQ(compiles(), length != whole);
    }
}

static void image_that_the_runtime_refuses_is_replaced(void)
{
    fill_own_folder();
    refusals = 1;
    check_is_replaced();
}

static void pipe_in_the_files_place_does_not_block(void)
{
    const char *path = fill_own_folder();
    CHECK(unlink(path) == 0 && mkfifo(path, 0600) == 0);
    check_is_replaced();
}

static void file_that_others_can_write_is_replaced(void)
{
    const char *path = fill_own_folder();
    CHECK_EQ(chmod(path, 0644), 0);
    CHECK(!compiles());
    CHECK_EQ(chmod(path, 0620), 0);
    check_is_replaced();
    CHECK_EQ(chmod(path, 0602), 0);
    check_is_replaced();
}

static void file_of_another_user_is_replaced(void)
{
    const char *path = fill_own_folder();
    if (geteuid() == ANOTHER_USER || chown(path, ANOTHER_USER, (gid_t)-1) != 0)
        SKIP("only root can give a file away");
    check_is_replaced();
}

static void read_only_folder_only_costs_time(void)
{
    settings.cache_dir = check_state.name;
    CHECK_EQ(mkdir(settings.cache_dir, 0555), 0);
    uid_t user = geteuid();
    if (user == 0 && seteuid(ANOTHER_USER) != 0)
        SKIP("no folder is read-only to root, and there is no other user");
    CHECK(compiles());
    CHECK_EQ(seteuid(user), 0);
}

static void folder_that_cannot_be_made_only_costs_time(void)
{
    static char too_long[2 * PATH_MAX];
    memset(too_long, 'x', sizeof too_long - 1);
    const char *folders[] = {fill_own_folder(), too_long}; /* the first is a file */
    for (int i = 0; i < LENGTH(folders); i++) {
        settings.cache_dir = folders[i];
        CHECK(compiles());
    }
}

static void file_of_another_kernel_is_replaced(void)
{
    const char *usual = source;
    source = "another";
    CHECK_EQ(rename(fill_own_folder(), "other.kernel"), 0);
    source = usual;
    CHECK_EQ(rename("other.kernel", fill_own_folder()), 0);
    check_is_replaced();
}

static void huge_file_is_replaced_without_being_read(void)
{
    if (truncate(fill_own_folder(), (off_t)1 << 36) != 0)
        SKIP("this file system has no room for a sparse file of 64 GiB");
    check_is_replaced();
}

static void link_in_the_files_place_is_not_written_through(void)
{
    const char *path = fill_own_folder();
    close(open("precious", O_CREAT | O_WRONLY, 0600));
    CHECK(unlink(path) == 0 && symlink("../precious", path) == 0);
    check_is_replaced();
    CHECK_EQ(facts_of("precious").st_size, 0);
}

static void folder_in_the_files_place_leaves_no_draft(void)
{
    const char *path = fill_own_folder();
    CHECK(unlink(path) == 0 && mkdir(path, 0700) == 0);
    CHECK(compiles());
    only_file(settings.cache_dir);
}

static void read_only_cache_is_still_read(void)
{
    CHECK_EQ(chmod(fill_own_folder(), 0400), 0);
    CHECK_EQ(chmod(settings.cache_dir, 0500), 0);
    CHECK(!compiles());
    CHECK_EQ(chmod(settings.cache_dir, 0700), 0);
}

static void limit_on_the_size_of_files_leaves_the_old_one(void)
{
    static const char old[] = "old", larger[] = "larger than that";
    struct rlimit usual;
    settings.cache_dir = check_state.name;
    cache_write(1, old, sizeof old);
    CHECK_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
    for (rlim_t room = 0; room < sizeof larger + sizeof(uint64_t); room++) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max});
        cache_write(1, larger, sizeof larger);
        setrlimit(RLIMIT_FSIZE, &usual);
        size_t bytes = 0;
        char *image = cache_read(1, &bytes);
        CHECK_TEXT(image, old);
        free(image);
        only_file(settings.cache_dir);
    }
}

enum { WRITERS = 8, IMAGE_UNIT = 4096 };

/* Writer n's image is n + 1 units of the byte n. After its own write, it must always find one. */
static bool writes_and_finds_whole_images(int writer)
{
    static unsigned char own[WRITERS * IMAGE_UNIT];
    bool whole = true;
    memset(own, writer, sizeof own);
    for (int round = 0; round < 200 && whole; round++) {
        size_t bytes = 0;
        if (round % 4 == 0)
            cache_write(1, own, (size_t)(writer + 1) * IMAGE_UNIT);
        unsigned char *image = cache_read(1, &bytes);
        whole = image && bytes == (size_t)(image[0] + 1) * IMAGE_UNIT &&
                memcmp(image, image + 1, bytes - 1) == 0;
        free(image);
    }
    return whole;
}

static void many_ranks_fill_a_new_cache_at_once(void)
{
    int gate[2];
    settings.cache_dir = "made/by/all/at/once";
    CHECK_EQ(pipe(gate), 0);
    for (int writer = 0; writer < WRITERS; writer++)
        if (fork() == 0) {
            char none;
            close(gate[1]);
            _exit(read(gate[0], &none, 1) != 0 || !writes_and_finds_whole_images(writer));
        }
    close(gate[0]);
    close(gate[1]);
    for (int writer = 0, status = -1; writer < WRITERS; writer++)
        CHECK(wait(&status) > 0 && status == 0);
    only_file(settings.cache_dir);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(missing_folders_are_made_private),
        TEST(folder_defaults_to_xdg_then_home_then_none),
        TEST(compiler_architecture_and_source_are_all_in_the_key),
        TEST(file_with_any_byte_changed_is_replaced),
        TEST(file_of_any_other_length_is_replaced),
        TEST(image_that_the_runtime_refuses_is_replaced),
        TEST(pipe_in_the_files_place_does_not_block),
        TEST(file_that_others_can_write_is_replaced),
        TEST(file_of_another_user_is_replaced),
        TEST(read_only_folder_only_costs_time),
        TEST(folder_that_cannot_be_made_only_costs_time),
        TEST(file_of_another_kernel_is_replaced),
        TEST(huge_file_is_replaced_without_being_read),
        TEST(link_in_the_files_place_is_not_written_through),
        TEST(folder_in_the_files_place_leaves_no_draft),
        TEST(read_only_cache_is_still_read),
        TEST(limit_on_the_size_of_files_leaves_the_old_one),
        TEST(many_ranks_fill_a_new_cache_at_once),
    };
    static const struct runtime counting = {
        .describe = describe, .compiler = compiler, .compile = compile, .load = load};
    gpu = &counting;

    char folder[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/cache-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(folder) || chmod(folder, 0711) != 0 || chdir(folder) != 0) {
        perror(folder);
        return 1;
    }
    compiler_name = folder; /* so that no other run of these tests hands over its images */
    int status = check_main(argc, argv, tests, LENGTH(tests));
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0 || status;
}
