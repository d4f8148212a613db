#define _GNU_SOURCE /* dladdr */
#include "01-target/loader.h"

#include "01-target/family.h"
#include "01-target/target.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <glib.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

typedef enum Progress { UNOPENED, OPENING, OPENED } Progress;

typedef struct Slot {
    Plugin plugin;
    CompleteFamily family; /* if it has its own */
    void *handle;
    Progress progress;
    bool is_installed; /* beside the program, so not named by the user */
} Slot;

struct Loader {
    GRecMutex lock;
    GPtrArray *slots;
    GStringChunk *texts;
};

/* Of a CgenPlugin of version 1. Whatever is added later is only there if its size says so. */
enum { FIRST_PLUGIN_SIZE = offsetof(CgenPlugin, ability) + sizeof(void *) };

static const char suffix[] = ".so";

static Slot *slot_at(const Loader *loader, uint32_t index) {
    return index < loader->slots->len ? g_ptr_array_index(loader->slots, index) : NULL;
}

static Slot *find_slot(const Loader *loader, const char *name_or_path) {
    Slot *slot;
    for (uint32_t index = 0; (slot = slot_at(loader, index)); index++)
        if (g_str_equal(slot->plugin.name, name_or_path) ||
            g_str_equal(slot->plugin.path, name_or_path))
            break;
    return slot;
}

static Slot *add_slot(Loader *loader, const char *path) {
    const char *file = strrchr(path, '/') + 1;
    size_t length = strlen(file) - (g_str_has_suffix(file, suffix) ? strlen(suffix) : 0);
    Slot *slot = g_new0(Slot, 1);
    slot->plugin.name = g_string_chunk_insert_len(loader->texts, file, (gssize)length);
    slot->plugin.path = g_string_chunk_insert(loader->texts, path);
    g_ptr_array_add(loader->slots, slot);
    return slot;
}

/* A name in an earlier folder hides the same name in a later one. */
static void list_folder(Loader *loader, const char *folder, bool is_installed) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    for (int index = 0; index < count; index++) {
        const char *file = entries[index]->d_name;
        if (g_str_has_suffix(file, suffix)) {
            g_autofree char *name = g_strndup(file, strlen(file) - strlen(suffix));
            g_autofree char *path = g_build_filename(folder, file, NULL);
            if (!find_slot(loader, name))
                add_slot(loader, path)->is_installed = is_installed;
        }
        free(entries[index]);
    }
    free(entries);
}

/* The file that holds this code: the shared library, or the program. */
static char *own_file(void) {
    Dl_info own;
    Dl_info program;
    bool is_shared = dladdr(suffix, &own) &&
                     dladdr(GSIZE_TO_POINTER(getauxval(AT_PHDR)), &program) &&
                     own.dli_fbase != program.dli_fbase;
    return is_shared ? realpath(own.dli_fname, NULL) : g_file_read_link("/proc/self/exe", NULL);
}

char *installed_path(const char *relative) {
    g_autofree char *file = own_file();
    g_autofree char *prefix = file ? g_canonicalize_filename("../..", file) : NULL;
    return prefix ? g_build_filename(prefix, relative, NULL) : NULL;
}

static void free_slot(void *data) {
    Slot *slot = data;
    if (slot->handle)
        dlclose(slot->handle);
    g_free(slot);
}

Loader *loader_new(void) {
    Loader *loader = g_new0(Loader, 1);
    g_rec_mutex_init(&loader->lock);
    loader->slots = g_ptr_array_new_with_free_func(free_slot);
    loader->texts = g_string_chunk_new(1024);
    const char *path = g_getenv("CGEN_PLUGIN_PATH");
    g_auto(GStrv) folders = g_strsplit(path ? path : "", ":", -1);
    for (char **folder = folders; *folder; folder++)
        list_folder(loader, *folder, false);
    g_autofree char *installed = installed_path("lib/cgen");
    if (installed)
        list_folder(loader, installed, true);
    return loader;
}

void loader_add_folder(Loader *loader, const char *folder) {
    g_rec_mutex_lock(&loader->lock);
    list_folder(loader, folder, false);
    g_rec_mutex_unlock(&loader->lock);
}

void loader_free(Loader *loader) {
    g_ptr_array_unref(loader->slots);
    g_string_chunk_free(loader->texts);
    g_rec_mutex_clear(&loader->lock);
    g_free(loader);
}

static const Plugin *open_slot(Loader *loader, Slot *slot);

/* This and the next return the problem, which the caller frees, or NULL. */
static char *meet_requirement(Loader *loader, Plugin *plugin) {
    const char *name = plugin->entry->requirement;
    Slot *slot = find_slot(loader, name);
    if (!slot)
        return g_strdup_printf("it requires the plugin '%s', which is not installed", name);
    if (slot->progress == OPENING)
        return g_strdup_printf("it requires the plugin '%s', which requires it in turn", name);
    const Plugin *required = open_slot(loader, slot);
    if (required->problem)
        return g_strdup_printf("it requires '%s': %s", required->path, required->problem);
    if (!plugin->family)
        plugin->family = required->family;
    return NULL;
}

/* dlopen dies of a bus error on a file that is half copied. Linkers put the section headers last.
 */
static bool is_cut_short(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ElfW(Ehdr) header;
    bool is_short = read(file, &header, sizeof header) == sizeof header &&
                    !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_ehsize == sizeof header &&
                    (uint64_t)lseek(file, 0, SEEK_END) <
                        header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize;
    close(file);
    return is_short;
}

static char *register_plugin(Loader *loader, Slot *slot) {
    Plugin *plugin = &slot->plugin;
    if (is_cut_short(plugin->path))
        return g_strdup("the file is cut short");
    slot->handle = dlopen(plugin->path, RTLD_LAZY | RTLD_LOCAL);
    if (!slot->handle)
        return g_strdup(dlerror());
    __typeof__(&cgen_plugin_entry) enter = dlsym(slot->handle, "cgen_plugin_entry");
    if (!enter)
        return g_strdup("it is no plugin, as it does not export cgen_plugin_entry");
    const CgenPlugin *entry = enter(CGEN_ABI_VERSION);
    if (!entry || entry->abi_version > CGEN_ABI_VERSION)
        return g_strdup_printf("it needs a newer cgen; this one has plugin ABI %u",
                               CGEN_ABI_VERSION);
    if (entry->size < FIRST_PLUGIN_SIZE || !entry->name)
        return g_strdup("its CgenPlugin is incomplete");
    const char *missing = entry->family ? complete_family(&slot->family, entry->family) : NULL;
    if (missing)
        return g_strdup_printf("its CgenFamily is incomplete: it lacks %s", missing);
    const char *damage = entry->image ? image_problem(entry->image, entry->image_size) : NULL;
    if (damage)
        return g_strdup(damage);
    plugin->entry = entry;
    plugin->image = entry->image;
    plugin->family = entry->family ? &slot->family.family : NULL;
    char *problem = entry->requirement ? meet_requirement(loader, plugin) : NULL;
    if (!problem && plugin->image && !plugin->family)
        return g_strdup("it describes processors, but has no family and requires none");
    return problem;
}

/* The caller holds the lock. */
static const Plugin *open_slot(Loader *loader, Slot *slot) {
    if (slot && slot->progress == UNOPENED) {
        slot->progress = OPENING;
        g_autofree char *problem = register_plugin(loader, slot);
        if (problem)
            slot->plugin = (Plugin){.name = slot->plugin.name,
                                    .path = slot->plugin.path,
                                    .problem = g_string_chunk_insert(loader->texts, problem)};
        slot->progress = OPENED;
    }
    return slot ? &slot->plugin : NULL;
}

const Plugin *loader_load(Loader *loader, const char *name_or_path) {
    g_rec_mutex_lock(&loader->lock);
    Slot *slot = find_slot(loader, name_or_path);
    if (!slot && strchr(name_or_path, '/'))
        slot = add_slot(loader, name_or_path);
    const Plugin *plugin = open_slot(loader, slot);
    g_rec_mutex_unlock(&loader->lock);
    return plugin;
}

const Plugin *loader_plugin(Loader *loader, uint32_t index) {
    g_rec_mutex_lock(&loader->lock);
    const Plugin *plugin = open_slot(loader, slot_at(loader, index));
    g_rec_mutex_unlock(&loader->lock);
    return plugin;
}

/* Each dlopen costs as much as compiling a small kernel, so the first search leaves out installed
 * plugins unless their name's last part starts the processor's, as "family-x1" does for "x100". */
static bool is_likely(const Slot *slot, const char *processor) {
    const char *dash = strrchr(slot->plugin.name, '-');
    return !slot->is_installed || (dash && g_str_has_prefix(processor, dash + 1));
}

const Plugin *loader_find_processor(Loader *loader, const char *processor, const Plugin **rival) {
    const Plugin *found = NULL;
    *rival = NULL;
    g_rec_mutex_lock(&loader->lock);
    for (int search = 0; search < 2 && !found; search++) {
        Slot *slot;
        for (uint32_t index = 0; (slot = slot_at(loader, index)); index++) {
            if (!search && !is_likely(slot, processor))
                continue;
            const Plugin *plugin = open_slot(loader, slot);
            if (plugin->image && image_find_processor(plugin->image, processor) != CGEN_NOT_FOUND)
                *(found ? rival : &found) = plugin;
        }
    }
    g_rec_mutex_unlock(&loader->lock);
    return found;
}

const void *plugin_ability(const Plugin *plugin, const char *name) {
    return plugin->entry && plugin->entry->ability ? plugin->entry->ability(name) : NULL;
}
