#include <cgen.h>
#include <cstdio>

int main() {
    CgenSession *session = cgen_session_new();
    CgenProcessorName name;
    for (size_t index = 0; cgen_session_processor(session, index, &name); index++)
        std::printf("%s %s\n", name.processor, name.plugin);
    cgen_session_free(session);
}
