/* The start and the end of the output, and what hooks may do with it. */
#include "16-emit/emit.h"

#include "01-target/target.h"
#include "03-ir/module.h"
#include "15-object/elf.h"

#include <elf.h>

static const char *object_name(Arena *arena, const Symbol *symbol, CgenSymbol id) {
    /* In IR, a leading 1 asks for the rest of the name without any prefix. */
    if (symbol->name[0] == '\1')
        return symbol->name + 1;
    const char *name = *symbol->name ? symbol->name : arena_format(arena, "__unnamed_%u", id);
    return symbol->linkage == LINKAGE_PRIVATE ? arena_join(arena, ".L", name) : name;
}

static void add_module_symbol(Object *object, const Symbol *symbol, CgenSymbol id) {
    static const uint8_t bindings[] = {[LINKAGE_EXTERNAL] = STB_GLOBAL,
                                       [LINKAGE_WEAK] = STB_WEAK,
                                       [LINKAGE_INTERNAL] = STB_LOCAL,
                                       [LINKAGE_PRIVATE] = STB_LOCAL};
    static const uint8_t visibilities[] = {[VISIBILITY_DEFAULT] = STV_DEFAULT,
                                           [VISIBILITY_HIDDEN] = STV_HIDDEN,
                                           [VISIBILITY_PROTECTED] = STV_PROTECTED};
    object_add_symbol(object, object_name(object->arena, symbol, id));
    ObjectSymbol *added = object_symbol(object, id);
    added->location = symbol->location;
    added->binding = bindings[symbol->linkage];
    added->visibility = visibilities[symbol->visibility];
    if (symbol->is_defined)
        added->type = symbol->kind == SYMBOL_FUNCTION ? STT_FUNC : STT_OBJECT;
}

void begin_output(Compilation *compilation) {
    const Module *module = compilation->module;
    Object *object = object_new(compilation, compilation->options.output == OUTPUT_ASSEMBLY);
    for (CgenSymbol id = 1; id < module->symbols.count; id++)
        add_module_symbol(object, symbol_at(module, id), id);
    object->summaries = summarise_symbols(compilation);
    for (CgenSymbol id = 1; id < module->symbols.count; id++)
        object->summaries[id].name = object_symbol(object, id)->name;
    compilation->family->program->begin_module(&compilation->context);
    object_print(object, "\t.text\n");
}

Text finish_output(Compilation *compilation) {
    Object *object = compilation->object;
    compilation->family->program->end_module(&compilation->context);
    emit_variables(compilation);
    return object->wants_text ? object->text : write_object(object);
}

static Object *object_of(CgenContext *context) {
    return compilation_of(context)->object;
}

static uint32_t symbol_limit(CgenContext *context) {
    return compilation_of(context)->module->symbols.count;
}

static const CgenSymbolSummary *summary(CgenContext *context, CgenSymbol symbol) {
    return &object_of(context)->summaries[symbol];
}

static const char *next_value(const Attribute *entries, uint32_t count, const char *name,
                              uint32_t *position) {
    while (*position < count)
        if (!strcmp(entries[(*position)++].name, name))
            return entries[*position - 1].value;
    return NULL;
}

/* The assembler has no module. */
static const char *module_flag(CgenContext *context, const char *name) {
    const Module *module = compilation_of(context)->module;
    return module ? next_value(module->flags.items, module->flags.count, name, &(uint32_t){0})
                  : NULL;
}

static const char *next_metadata(CgenContext *context, const char *name, uint32_t *position) {
    const Module *module = compilation_of(context)->module;
    return next_value(module->metadata.items, module->metadata.count, name, position);
}

static bool is_chosen(CgenContext *context, const char *name) {
    const Target *target = compilation_of(context)->target;
    int32_t feature = cgen_image_find(target->image, CGEN_NAME_FEATURE, name, strlen(name));
    return feature != CGEN_NOT_FOUND && feature_set_has(&target->chosen, (uint32_t)feature);
}

static bool wants_text(CgenContext *context) {
    return object_of(context)->wants_text;
}

static void print(CgenContext *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (wants_text(context))
        write_format_list(object_writer(object_of(context)), format, arguments);
    va_end(arguments);
}

static const char *spelling(CgenContext *context, CgenSymbol symbol) {
    return object_spelling(object_of(context), symbol);
}

static CgenObjectHeader *header(CgenContext *context) {
    return &object_of(context)->header;
}

static void enter_section(CgenContext *context, CgenContents contents) {
    object_enter_section(object_of(context), usual_section_name(contents), contents);
}

static void append(CgenContext *context, const void *bytes, size_t count) {
    object_append(object_of(context), bytes, count);
}

static void align(CgenContext *context, uint32_t alignment, uint32_t word) {
    object_align(object_of(context), alignment, word);
}

static void relocate(CgenContext *context, uint32_t offset, uint32_t type, CgenSymbol symbol,
                     int64_t addend) {
    Object *object = object_of(context);
    object_relocate(object, current_section(object)->size + offset, type, symbol, addend);
}

static void define_companion(CgenContext *context, CgenSymbol owner, const char *suffix,
                             uint64_t size) {
    Object *object = object_of(context);
    const char *name = arena_join(object->arena, object_symbol(object, owner)->name, suffix);
    CgenSymbol id = object_symbol_named(object, name, strlen(name));
    ObjectSymbol *companion = object_symbol(object, id);
    ObjectSymbol *original = object_symbol(object, owner);
    companion->size = size;
    companion->type = STT_OBJECT;
    companion->binding = original->binding;
    companion->visibility = original->visibility;
    if (original->visibility == STV_DEFAULT)
        original->visibility = STV_PROTECTED;
    object_define(object, id);
}

static void add_note(CgenContext *context, const char *owner, uint32_t type, const void *bytes,
                     size_t count) {
    object_add_note(object_of(context), owner, type, bytes, count);
}

static void report_resource(CgenContext *context, CgenSymbol kernel, const char *name,
                            uint64_t value) {
    Object *object = object_of(context);
    Resource resource = {object_symbol(object, kernel)->name, arena_string(object->arena, name),
                         value, kernel};
    PUSH(object->arena, object->resources, resource);
}

const CgenObjectServices object_services = {
    .size = sizeof object_services,
    .symbol_limit = symbol_limit,
    .summary = summary,
    .module_flag = module_flag,
    .next_metadata = next_metadata,
    .is_chosen = is_chosen,
    .wants_text = wants_text,
    .print = print,
    .spelling = spelling,
    .header = header,
    .enter_section = enter_section,
    .append = append,
    .align = align,
    .relocate = relocate,
    .define_companion = define_companion,
    .add_note = add_note,
    .report_resource = report_resource,
};
