/* The description compiler alone, for the build: it is ready before the library is, and images are
 * not rebuilt when the library changes. Users run `cgen-plugin compile`. */
#include "description/compile.h"

#include <glib.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        g_printerr("usage: %s DESCRIPTION IMAGE\n", argv[0]);
        return 1;
    }
    size_t size;
    g_autofree char *message = NULL;
    g_autofree void *image = compile_description(argv[1], NULL, &size, &message);
    g_autoptr(GError) error = NULL;
    if (image && g_file_set_contents(argv[2], image, (gssize)size, &error))
        return 0;
    g_printerr("error: %s\n", image ? error->message : message);
    return 1;
}
