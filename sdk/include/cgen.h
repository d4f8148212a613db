/* cgen as a library: from LLVM IR in memory to code in memory.
 *
 * There is no global state, and the library never prints, exits or aborts. Any number of threads
 * may compile at once with one session. A struct that starts with its size only grows at its end:
 * set `size` to its sizeof, and leave zero what you do not need. Freeing NULL does nothing. What an
 * argument points to stays the caller's, and is only used during the call. */
#ifndef CGEN_H
#define CGEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CGEN_API __attribute__((visibility("default")))

/* The plugins in CGEN_PLUGIN_PATH and those installed with cgen, each loaded when first needed. */
typedef struct CgenSession CgenSession;

/* An input, which is only read during the call that it is passed to. It is copied first unless its
 * last byte is zero; that byte is then no part of it. */
typedef struct CgenSource {
    const char *name; /* for diagnostics */
    const void *bytes;
    size_t size;
} CgenSource;

/* What a compilation writes. */
typedef enum CgenOutput {
    CGEN_OUTPUT_ASSEMBLY = 0,
    CGEN_OUTPUT_OBJECT = 1,   /* relocatable */
    CGEN_OUTPUT_LOADABLE = 2, /* a code object that needs no linker */
    CGEN_OUTPUT_NONE = 3,
} CgenOutput;

/* How much it optimises. */
typedef enum CgenLevel {
    CGEN_LEVEL_DEFAULT = 0, /* as O2 */
    CGEN_LEVEL_O0 = 1,
    CGEN_LEVEL_O1 = 2,
    CGEN_LEVEL_O2 = 3,
    CGEN_LEVEL_O3 = 4,
} CgenLevel;

/* A report says what each kernel needs and why. docs/command-line.md describes the formats. */
typedef enum CgenReport {
    CGEN_REPORT_NONE = 0,
    CGEN_REPORT_TABLE = 1,
    CGEN_REPORT_JSON = 2,
} CgenReport;

/* An option that only the plugin understands. */
typedef struct CgenTargetOption {
    const char *name, *value;
} CgenTargetOption;

/* The options of one compilation. Those that name the target win over what the input states. */
typedef struct CgenOptions {
    uint32_t size;
    uint32_t output;          /* CgenOutput */
    uint32_t level;           /* CgenLevel */
    bool verify;              /* check the code after every pass */
    bool time_passes;         /* add each pass's time to the log */
    const char *plugin;       /* a name or a path */
    const char *architecture; /* as -march */
    const char *triple;       /* as -mtriple */
    const char *processor;    /* as -mcpu */
    const char *features;     /* as "+a,-b" */
    const char *print_after;  /* add the code to the log after this pass, or after "all" */
    const char *stop_after;   /* run no pass after this one, and give no output */
    const CgenTargetOption *target_options;
    size_t target_option_count;
    const CgenSource *libraries; /* IR from which the definitions that the input needs are taken */
    size_t library_count;
    size_t memory_limit; /* in bytes; 0 for none */
    /* How many threads may compile the module's functions, the caller's among them; 0 is as 1. The
     * result is the same for any number. */
    uint32_t threads;
    uint32_t report; /* CgenReport */
} CgenOptions;

/* A message, which belongs to its result. */
typedef struct CgenDiagnostic {
    bool is_error;         /* else a warning */
    uint32_t line, column; /* from 1; 0 if it has no place in a text */
    const char *file;      /* the source's name; NULL if it concerns none */
    const char *message;
    const char *excerpt; /* the line, or a part of a long one; NULL without a place */
    uint32_t caret;      /* the place's offset in the excerpt */
} CgenDiagnostic;

/* One figure of a compiled kernel. The plugin chooses the names; sdk.md lists them. */
typedef struct CgenResource {
    const char *kernel, *name;
    uint64_t value;
} CgenResource;

/* All that a result points to lasts until it is freed. */
typedef struct CgenResult {
    uint32_t size; /* set by the library */
    bool succeeded;
    const void *output; /* followed by a zero byte; NULL if there is none */
    size_t output_size;
    const CgenDiagnostic *diagnostics;
    size_t diagnostic_count;
    const char *log;               /* also after a failure; never NULL */
    const CgenResource *resources; /* of a compilation that succeeded, kernel by kernel */
    size_t resource_count;
    const char *report; /* if one was asked for and the compilation succeeded; else NULL */
} CgenResult;

/* As "MAJOR.MINOR.PATCH". The text is constant. */
CGEN_API const char *cgen_version(void);

/* Lists the plugins, and loads none. Never returns NULL; the caller frees the session. */
CGEN_API CgenSession *cgen_session_new(void);
/* Adds the plugins in a folder, except those whose names the session has. A program that links the
 * static library needs this, unless the plugins are in ../lib/cgen from its own folder. Returns
 * false if there is no such folder. */
CGEN_API bool cgen_session_add_folder(CgenSession *session, const char *folder);
/* No compilation may be running. Results outlive their session. */
CGEN_API void cgen_session_free(CgenSession *session);

/* A processor, and the plugin that has it. */
typedef struct CgenProcessorName {
    const char *processor, *plugin;
} CgenProcessorName;

/* Gives processor number `index` of all plugins, or returns false past the last. The texts last as
 * long as the session. */
CGEN_API bool cgen_session_processor(CgenSession *session, size_t index, CgenProcessorName *name);

/* Compiles LLVM IR, as text or bitcode. Never returns NULL; the caller frees the result. */
CGEN_API CgenResult *cgen_compile(CgenSession *session, const CgenOptions *options,
                                  const CgenSource *source);
/* On any thread, also after the session has been freed. */
CGEN_API void cgen_result_free(CgenResult *result);

#ifdef __cplusplus
}
#endif

#endif
