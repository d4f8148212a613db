/* Finding and loading plugins.
 *
 * NAME.so is looked for in the folders of CGEN_PLUGIN_PATH, then in ../lib/cgen from the program's
 * file or the library's; never in the current directory. Any number of threads may use one loader.
 * Plugins are loaded only when they are needed, and stay until the loader is freed. */
#ifndef CGEN_TARGET_LOADER_H
#define CGEN_TARGET_LOADER_H

#include "01-target/image.h"

typedef struct Plugin {
    const char *name; /* its file's, without folder and ".so" */
    const char *path;
    const char *problem; /* why it cannot be used, or NULL; then what follows is valid */
    const CgenPlugin *entry;
    const CgenImage *image;   /* or NULL */
    const CgenFamily *family; /* its own or that of what it requires, or NULL */
} Plugin;

typedef struct Loader Loader;

/* A path below the folder that cgen is installed in, wherever that has been moved, or NULL if it is
 * not known. The caller frees it with g_free. */
char *installed_path(const char *relative);

Loader *loader_new(void);
void loader_free(Loader *loader);
/* It is searched after those that the loader has. */
void loader_add_folder(Loader *loader, const char *folder);

/* Loads a plugin by name, or by path if there is a "/", with what it requires. Returns NULL if no
 * plugin has the name. */
const Plugin *loader_load(Loader *loader, const char *name_or_path);
/* The plugins in the folders, by name, then those loaded by path; NULL after the last. Broken ones
 * are among them. Loads this one. */
const Plugin *loader_plugin(Loader *loader, uint32_t index);
/* The plugin that has the processor, or NULL. Sets `*rival` to a second one, or NULL. */
const Plugin *loader_find_processor(Loader *loader, const char *processor, const Plugin **rival);

/* The plugin's ability of this name, or NULL. */
const void *plugin_ability(const Plugin *plugin, const char *name);

#endif
