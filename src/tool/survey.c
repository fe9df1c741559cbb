#include "tool/survey.h"

#include "tool/options.h"

#include <sys/utsname.h>
#include <unistd.h>

struct survey survey;

static void add(struct facts *facts, const char *key, const char *value)
{
    if (facts->count < MOST_FACTS)
        facts->items[facts->count++] = (struct fact){strdup(key), value ? strdup(value) : NULL};
}

static void ask(const char *keys)
{
    for (char key[ITEM_TEXT]; options_next(&keys, key);) {
        char *value = session_ask(key);
        add(&survey.facts, key, value);
        free(value);
    }
}

static void describe_host(void)
{
    char text[512] = "";
    struct utsname system;
    bool named = uname(&system) == 0;
    const char *cpu = named ? system.machine : NULL; /* all that Linux tells on Arm */
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file && fgets(text, sizeof text, file))
        if (strncmp(text, "model name", strlen("model name")) == 0 && strstr(text, ": ")) {
            text[strcspn(text, "\n")] = '\0';
            cpu = strstr(text, ": ") + 2;
            break;
        }
    if (file)
        fclose(file);
    add(&survey.facts, "host.cpu", cpu);
    snprintf(text, sizeof text, "%ld", sysconf(_SC_NPROCESSORS_ONLN));
    add(&survey.facts, "host.cores", text);
    if (named)
        snprintf(text, sizeof text, "%s %s %s", system.sysname, system.release, system.machine);
    add(&survey.facts, "host.system", named ? text : NULL);
}

static void read_settings(void)
{
    char *names = session_ask("settings");
    const char *rest = names ? names : "";
    for (char name[ITEM_TEXT]; options_next(&rest, name);) {
        char variable[ITEM_TEXT + sizeof "GANGWAY_"] = "";
        APPEND(variable, "", "GANGWAY_%s", name);
        char *value = session_ask(name);
        add(&survey.settings, variable, value ? value : getenv(variable));
        free(value);
    }
    free(names);
}

static struct place own_place(void)
{
    struct place place = {.node = session.rank, .device = -1};
    gethostname(place.host, sizeof place.host - 1);
    survey.device_status = gw_device_current(&place.device);
    if (survey.device_status != GW_OK) {
        APPEND(survey.device_failure, "", "%s", gw_error_message());
        place.device = -1;
        return place;
    }
    MUST(gw_device_count(&place.visible_devices));
    APPEND(place.address, "", "%s", survey_fact("device.address"));
    APPEND(place.name, "", "%s", survey_fact("device.name"));
    return place;
}

static void gather_places(void)
{
    struct place own = own_place();
    survey.places = allocate((size_t)session.ranks, sizeof own);
    survey.places[0] = own;
    if (!session.running)
        return;
    gw_comm node = GW_NULL;
    gw_view first = session_view(&own.node, GW_I32, 1);
    gw_view send = session_view(&own, GW_OPAQUE(sizeof own), 1);
    gw_view recv = session_view(survey.places, send.type, session.ranks);
    MUST(gw_comm_split_node(GW_COMM_WORLD, session.rank, &node));
    MUST(gw_comm_set_protocol(node, GW_PROTOCOL_MPI));
    MUST(gw_bcast(&first, 0, node, GW_STREAM_NONE));
    MUST(gw_release(node));
    MUST(gw_allgather(&send, &recv, GW_COMM_WORLD, GW_STREAM_NONE));
}

void survey_take(void)
{
    static const char *const levels[] = {NULL, "single", "funneled", "serialized", "multiple"};
    int32_t level = GW_THREAD_DEFAULT;
    add(&survey.facts, "gangway.version", library_version());
    describe_host();
    ask("host.simd, launcher, mpi.library, mpi.path, mpi.family, mpi.transport");
    if (session.running)
        MUST(gw_thread_level(&level));
    add(&survey.facts, "mpi.threads", levels[level]);
    ask("mpi.aware, ucx.version, ucx.memory, ucx.devices, ucx.threads, device.runtime, "
        "device.path, device.name, device.architecture, device.address, device.kernels");
    read_settings();
    gather_places();
    for (int32_t rank = 0; rank < session.ranks; rank++) {
        survey.nodes += survey.places[rank].node == rank;
        survey.ranks_with_gpu += survey.places[rank].device >= 0;
        survey.simulated |= strcasestr(survey.places[rank].name, "simulated") != NULL;
    }
}

const char *survey_fact(const char *key)
{
    for (int i = 0; i < survey.facts.count; i++)
        if (strcmp(survey.facts.items[i].key, key) == 0 && survey.facts.items[i].value)
            return survey.facts.items[i].value;
    return "";
}

void survey_print_summary(void)
{
    printf("Gangway %s on %s\n", library_version(), survey_fact("host.cpu"));
    if (session.running)
        printf("%s over %s, %d rank%s on %d node%s\n", survey_fact("mpi.library"),
               survey_fact("mpi.transport"), session.ranks, session.ranks == 1 ? "" : "s",
               survey.nodes, survey.nodes == 1 ? "" : "s");
    if (survey.device_status == GW_OK)
        printf("%s, %s\n", survey_fact("device.name"), survey_fact("device.runtime"));
    else
        puts("No GPU");
}

static void write_facts(struct json_writer *json, const char *key, const struct facts *facts)
{
    json_open(json, key, '{');
    for (int i = 0; i < facts->count; i++)
        json_text(json, facts->items[i].key, facts->items[i].value);
    json_close(json, '}');
}

void survey_write(struct json_writer *json)
{
    json_open(json, "system", '{');
    json_integer(json, "ranks", session.ranks);
    json_integer(json, "nodes", survey.nodes);
    json_bool(json, "simulated", survey.simulated);
    write_facts(json, "facts", &survey.facts);
    write_facts(json, "settings", &survey.settings);
    json_open(json, "places", '[');
    for (int32_t rank = 0; rank < session.ranks; rank++) {
        const struct place *place = &survey.places[rank];
        json_open_row(json);
        json_integer(json, "rank", rank);
        json_text(json, "host", place->host);
        json_integer(json, "visible_devices", place->visible_devices);
        if (place->device >= 0) {
            json_integer(json, "device", place->device);
            json_text(json, "address", place->address);
            json_text(json, "name", place->name);
        }
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}
