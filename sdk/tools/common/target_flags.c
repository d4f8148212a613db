/* The flags that the compiler and the assembler share. */
#include "tool.h"

bool apply_shared_flag(SharedFlags *shared, Argument argument) {
    CgenOptions *options = &shared->options;
    const char **texts[] = {
        [SHARED_OUTPUT] = &shared->output,
        [SHARED_PROCESSOR] = &options->processor,
        [SHARED_PLUGIN] = &options->plugin,
        [SHARED_TRIPLE] = &options->triple,
        [SHARED_ARCHITECTURE] = &options->architecture,
    };
    switch (argument.flag->id) {
    case SHARED_FILE_TYPE:
        options->output = argument.choice;
        return true;
    case SHARED_FEATURES: {
        char *earlier = (char *)options->features;
        options->features = g_strconcat(earlier ? earlier : "", argument.value, ",", NULL);
        g_free(earlier);
        return true;
    }
    case SHARED_OBJECT_VERSION:
        shared->object_version = (CgenTargetOption){argument.flag->name, argument.value};
        options->target_options = &shared->object_version;
        options->target_option_count = 1;
        return true;
    default:
        if (argument.flag->id >= FIRST_OWN_FLAG)
            return false;
        *texts[argument.flag->id] = *argument.value ? argument.value : NULL;
        return true;
    }
}

void answer(const char *text) {
    write_output("-", text, strlen(text));
    exit(0);
}
