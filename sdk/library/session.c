#include "session.h"

#include "01-target/target.h"
#include "04-read/read.h"
#include "pipeline.h"
#include "services.h"

#include <glib.h>

const char *cgen_version(void) {
    return CGEN_VERSION;
}

CgenSession *cgen_session_new(void) {
    CgenSession *session = g_new(CgenSession, 1);
    session->loader = loader_new();
    return session;
}

bool cgen_session_add_folder(CgenSession *session, const char *folder) {
    g_autofree char *absolute = realpath(folder, NULL);
    if (!absolute || !g_file_test(absolute, G_FILE_TEST_IS_DIR))
        return false;
    loader_add_folder(session->loader, absolute);
    return true;
}

void cgen_session_free(CgenSession *session) {
    if (!session)
        return;
    loader_free(session->loader);
    g_free(session);
}

bool cgen_session_processor(CgenSession *session, size_t index, CgenProcessorName *name) {
    const Plugin *plugin;
    for (uint32_t number = 0; (plugin = loader_plugin(session->loader, number)); number++) {
        uint32_t count = plugin->image ? image_processor_count(plugin->image) : 0;
        if (index < count) {
            name->processor = image_processor_name(plugin->image, (uint32_t)index);
            name->plugin = plugin->name;
            return true;
        }
        index -= count;
    }
    return false;
}

static Text compile(Compilation *compilation, Loader *loader, TargetRequest *request,
                    void *data G_GNUC_UNUSED) {
    find_stated_target(compilation, request);
    choose_target(compilation, loader, request);
    begin_family(compilation);
    return compile_module(compilation);
}

CgenResult *cgen_compile(CgenSession *session, const CgenOptions *options,
                         const CgenSource *source) {
    return run_job(session, options, source, compile, NULL);
}
