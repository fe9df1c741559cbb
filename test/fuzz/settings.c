/* Lines of NAME=VALUE, given to gw_configure and then as the environment. */
#include <ctype.h>
#include <strings.h>
#include <unistd.h>

#include "base/settings.h"
#include "fuzz.h"

enum { MOST_LINES = 8, TEXT = 1024 };

static void check_ranges(void)
{
    REQUIRE(settings.chunk >= 64 && settings.chunk <= 256 << 20);
    REQUIRE(settings.route >= 0 && settings.route <= GW_ROUTE_STAGED);
    REQUIRE(settings.protocol >= 0 && settings.protocol <= GW_PROTOCOL_MPI);
    REQUIRE(settings.kernels == 0 || settings.kernels == 1);
    REQUIRE(settings.check == 0 || settings.check == 1);
    REQUIRE(settings.timeout >= 0);
}

static void check_reads_back(const char *name, const char *value)
{
    const char *text = settings_text(name);
    value += strspn(value, " \t\r");
    REQUIRE(text);
    if (*value) {
        REQUIRE(strncmp(text, value, strlen(text)) == 0);
        for (const char *rest = value + strlen(text); *rest; rest++)
            REQUIRE(isspace((unsigned char)*rest));
    }
}

static void configure(const char *line)
{
    const char *equals = strchr(line, '=');
    char *name = strndup(line, strcspn(line, "="));
    const char *text = settings_text(name);
    struct settings before = settings;
    gw_status status = settings_override(name, equals ? equals + 1 : NULL);
    if (status == GW_OK && equals)
        check_reads_back(name, equals + 1);
    if (status != GW_OK) {
        REQUIRE(status == GW_ERR_SETTING);
        REQUIRE(strstr(status_message(), text ? "GANGWAY_" : "there is no setting"));
        REQUIRE(settings_text(name) == text && memcmp(&before, &settings, sizeof before) == 0);
    }
    check_ranges();
    REQUIRE(settings_override(name, NULL) == (text ? GW_OK : GW_ERR_SETTING));
    free(name);
}

static void load(char **entries, size_t capacity)
{
    char *strays = malloc(capacity);
    environ = entries;
    gw_status status = settings_load();
    REQUIRE(status == GW_OK || status == GW_ERR_SETTING);
    check_ranges();
    settings_strays(strays, capacity);
    REQUIRE(strlen(strays) < capacity);
    free(strays);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char **real = environ;
    char *none[] = {NULL};
    char *lines[MOST_LINES + 1] = {NULL};
    char *text = strndup((const char *)data, size), *rest = text;
    load(none, 1);
    struct settings defaults = settings;
    for (int i = 0; i < MOST_LINES && rest; i++)
        configure(lines[i] = strsep(&rest, "\n"));
    REQUIRE(memcmp(&defaults, &settings, sizeof defaults) == 0);
    load(lines, 1 + size % TEXT);
    environ = real;
    free(text);
    return 0;
}
