/* The conformance kit. Each check relies on those before it, so the first failure is the last. */
#include "session.h"

#include "01-target/validate.h"
#include "02-encoding/instances.h"

#include <cgen/kit.h>
#include <glib.h>

typedef struct Sample {
    const char *name, *body; /* of a function of %p and %n */
    bool needs_kernels;      /* a family without any may be an integer machine */
} Sample;

/* They name no address space and no intrinsic of a target, so that they suit any family. */
static const Sample samples[] = {
    {"integers",
     "%a = load i32, ptr %p\n"
     "%b = mul i32 %a, %n\n"
     "%c = udiv i32 %b, %a\n"
     "%d = sext i32 %c to i64\n"
     "%e = mul i64 %d, 81985529216486895\n"
     "%f = lshr i64 %e, %d\n"
     "store i64 %f, ptr %p\n",
     false},
    {"floats",
     "%a = load <2 x float>, ptr %p\n"
     "%b = fmul <2 x float> %a, %a\n"
     "%c = extractelement <2 x float> %b, i32 1\n"
     "%d = sitofp i32 %n to float\n"
     "%e = fdiv float %c, %d\n"
     "%f = fpext float %e to double\n"
     "%g = fadd double %f, 1.5\n"
     "%h = atomicrmw add ptr %p, i32 1 seq_cst\n"
     "store double %g, ptr %p\n",
     true},
    {"branches",
     "%first = load i32, ptr %p\n"
     "br label %loop\n"
     "loop:\n"
     "%i = phi i32 [%first, %entry], [%next, %latch]\n"
     "%place = getelementptr i8, ptr %p, i32 %i\n"
     "%byte = load i8, ptr %place\n"
     "%is_set = icmp ne i8 %byte, 0\n"
     "br i1 %is_set, label %clear, label %latch\n"
     "clear:\n"
     "store i8 0, ptr %place\n"
     "br label %latch\n"
     "latch:\n"
     "%next = add i32 %i, 1\n"
     "%goes_on = icmp ult i32 %next, %n\n"
     "br i1 %goes_on, label %loop, label %done\n"
     "done:\n",
     false},
    {"calls",
     "%callee = load ptr, ptr %p\n"
     "%a = call i32 %callee(i32 %n)\n"
     "%b = add i32 %a, %n\n"
     "store i32 %b, ptr %p\n",
     false},
};

typedef struct Check {
    CgenSession *session;
    const char *name; /* as it was given */
    Compilation *compilation;
    const Plugin *plugin;
    Writer output;
} Check;

static void check_entry(Check *check) {
    const Plugin *plugin = check->plugin = loader_load(check->session->loader, check->name);
    if (!plugin)
        fail(check->compilation, 0, "unknown plugin '%s'; a path needs a '/', as in ./%s",
             check->name, check->name);
    if (plugin->problem)
        fail(check->compilation, 0, "cannot load the plugin '%s': %s", plugin->path,
             plugin->problem);
    if (!plugin->entry->abi_version)
        fail(check->compilation, 0, "%s: its abi_version is not set", plugin->path);
    write_format(check->output, "%s: loads, with plugin ABI %u\n", plugin->path,
                 plugin->entry->abi_version);
}

static void check_tables(const Check *check) {
    g_autofree char *fault = image_fault(check->plugin->image);
    if (fault)
        report(check->compilation, SEVERITY_ERROR, 0, "%s: %s", check->plugin->path, fault);
    else
        write_format(check->output, "%s: its tables are valid\n", check->plugin->path);
}

/* A plugin of the same name is another build of this one. */
static void check_claim(const Check *check, const char *processor) {
    const Plugin *other;
    for (uint32_t index = 0; (other = loader_plugin(check->session->loader, index)); index++)
        if (other->image && !g_str_equal(other->name, check->plugin->name) &&
            image_find_processor(other->image, processor) != CGEN_NOT_FOUND)
            fail(check->compilation, 0, "%s: it claims %s, which '%s' has too", check->plugin->path,
                 processor, other->path);
}

static void check_encodings(const Check *check, const Target *target) {
    Text lines = {0};
    const char *processor = target_processor_name(target);
    const char *failure =
        round_trip_instances(target, (Writer){&check->compilation->scratch, &lines});
    if (failure)
        fail(check->compilation, 0, "%s: %s: %s", check->plugin->path, processor, failure);
    uint32_t count = 0;
    for (uint32_t at = 0; at < lines.count; at++)
        count += lines.items[at] == '\n';
    write_format(check->output, "%s: %u forms decode, encode, print and parse\n", processor, count);
}

static void compile_sample(const Check *check, const char *processor, const Sample *sample) {
    const CgenConvention *own = check->plugin->family->conventions;
    const char *format = "%sdefine %s void @%s(ptr %%p, i32 %%n) {\nentry:\n%sret void\n}\n";
    Arena *arena = &check->compilation->scratch;
    const char *text = arena_format(arena, format, "", "", "function", sample->body);
    if (own && own->name)
        text = arena_format(arena, format, text, own->name, "kernel", sample->body);
    CgenOptions options = {.size = sizeof options,
                           .output = CGEN_OUTPUT_OBJECT,
                           .verify = true,
                           .plugin = check->plugin->path,
                           .processor = processor};
    CgenResult *result =
        cgen_compile(check->session, &options, &(CgenSource){sample->name, text, strlen(text)});
    for (size_t index = 0; index < result->diagnostic_count; index++)
        if (result->diagnostics[index].is_error)
            report(check->compilation, SEVERITY_ERROR, 0,
                   "%s: %s: the sample '%s' does not compile: %s", check->plugin->path, processor,
                   sample->name, result->diagnostics[index].message);
    cgen_result_free(result);
}

static bool has_failed(const Check *check) {
    return check->compilation->messages.diagnostics.count;
}

static void check_processor(const Check *check, uint32_t index) {
    const char *processor = image_processor_name(check->plugin->image, index);
    check_claim(check, processor);
    Target target;
    target_init(&target, check->plugin->image, index, check->plugin->family->syntax);
    if (target.processor->canonical != index)
        return;
    check_encodings(check, &target);
    size_t count = 0;
    for (const Sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        if (sample->needs_kernels && !check->plugin->family->conventions)
            continue;
        compile_sample(check, processor, sample);
        count++;
    }
    if (!has_failed(check))
        write_format(check->output, "%s: %zu sample kernels compile\n", processor, count);
}

static Text check_plugin(Compilation *compilation, Loader *loader G_GNUC_UNUSED,
                         TargetRequest *request G_GNUC_UNUSED, void *data) {
    Text text = {0};
    Check check = *(const Check *)data;
    check.compilation = compilation;
    check.output = (Writer){&compilation->module_arena, &text};
    check_entry(&check);
    const CgenImage *image = check.plugin->image;
    if (!image)
        return text;
    check_tables(&check);
    for (uint32_t index = 0; index < image_processor_count(image) && !has_failed(&check); index++)
        check_processor(&check, index);
    return text;
}

CgenResult *cgen_check_plugin(CgenSession *session, const char *plugin) {
    return run_job(session, &(CgenOptions){.size = sizeof(CgenOptions)}, &(CgenSource){0},
                   check_plugin, &(Check){.session = session, .name = plugin});
}
