#include "check.h"

#include "17-assembler/assemble.h"
#include "services.h"

#include <cgen/assemble.h>

static Text assemble(Compilation *compilation, Loader *loader, TargetRequest *request, void *data) {
    uint32_t flags = *(const uint32_t *)data;
    if ((flags & CGEN_CHECK) && is_object(&compilation->source)) {
        check_object(compilation, loader, request);
        return (Text){0};
    }
    /* Instructions need no operating system, so a bare architecture deserves no warning. */
    if (request->triple && !strchr(request->triple, '-')) {
        request->architecture = request->triple;
        request->triple = NULL;
    }
    choose_target(compilation, loader, request);
    begin_family(compilation);
    if (flags & CGEN_CHECK)
        return check_assembly(compilation, loader, request);
    bool shows_encoding = flags & CGEN_SHOW_ENCODING;
    return flags & CGEN_DISASSEMBLE ? disassemble_source(compilation, shows_encoding)
                                    : assemble_source(compilation, shows_encoding, NULL);
}

CgenResult *cgen_assemble(CgenSession *session, const CgenOptions *options,
                          const CgenSource *source, uint32_t flags) {
    return run_job(session, options, source, assemble, &flags);
}
