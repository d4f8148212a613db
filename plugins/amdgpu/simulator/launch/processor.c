/* Learns from the host's description how the code object's processor behaves. */
#include "launch.h"

enum { ELF_MACHINE = 0xff, ELF_SRAMECC = 0xc00, ELF_SRAMECC_OFF = 0x800 };

static bool has(const Run *run, const char *feature) {
    return run->host->find(run->host, CGEN_NAME_FEATURE, feature) != CGEN_NOT_FOUND;
}

static bool has_operation(const Run *run, const char *name) {
    return run->host->find(run->host, CGEN_NAME_OPERATION, name) != CGEN_NOT_FOUND;
}

uint64_t processor_parameter(Run *run, const char *name) {
    int32_t id = run->host->find(run->host, CGEN_NAME_PARAMETER, name);
    if (id == CGEN_NOT_FOUND)
        fail(run, "the processor's description lacks the parameter '%s'", name);
    return (uint64_t)run->host->parameter(run->host, id);
}

static uint32_t parameter(Run *run, const char *name) {
    return (uint32_t)processor_parameter(run, name);
}

static void learn_registers(Run *run, Processor *processor) {
    processor->vgpr_granule =
        parameter(run, "descriptor_vgpr_granule") * (64 / parameter(run, "lanes"));
    processor->flat_scratch_sgprs = parameter(run, "flat_scratch_extra_sgprs");
    processor->counts_sgprs = !has(run, "workgroup-processors");
    processor->unified_accumulators = has(run, "unified-accumulators");
    processor->has_clusters = has(run, "clusters");
    processor->packed_ids = has(run, "packed-tid");
    processor->ids_in_ttmps = has(run, "architected-sgprs");
}

static void learn_arithmetic(Run *run, Processor *processor) {
    processor->has_ieee_mode = !has(run, "round-robin-scheduling");
    processor->keeps_upper_half = has(run, "half-results-preserve");
    processor->reduced_trig_range = has(run, "trig-reduced-range");
    processor->fp8_has_one_zero = parameter(run, "fp8_has_one_zero");
    processor->replicates_matrices = !has(run, "matrices-are-spread");
}

static void learn_memory(Run *run, Processor *processor) {
    processor->scratch_base =
        has(run, "flat-scratch-is-pointer") ? SCRATCH_BASE_ABSOLUTE : SCRATCH_BASE_OFFSET;
    if (has(run, "architected-flat-scratch"))
        processor->scratch_base = SCRATCH_BASE_ARCHITECTED;
    processor->signed_scratch_offsets = has(run, "scratch-offsets-have-signs");
    processor->signed_vector_offsets = has(run, "signed-vector-offsets");
    processor->shares_scratch = has(run, "globally-addressable-scratch");
    processor->wide_resources = has(run, "45-bit-num-records-buffer-resource");
    processor->scalar_offset_unit = has(run, "scalar-offsets-in-bytes") ? 1 : 4;
    /* With error-correcting memory, which a chip may have on, a load writes whole registers. */
    processor->loads_keep_other_half =
        !has(run, "sramecc-support") || (run->object->flags & ELF_SRAMECC) == ELF_SRAMECC_OFF;
    processor->lds_bytes = parameter(run, "lds_limit");
    processor->lds_limited_by_m0 = !has(run, "lds-ignores-m0");
    processor->unaligned_lds = has(run, "unaligned-ds-access");
    processor->permute_span = parameter(run, "permute_span");
    processor->formats = parameter(run, "format_coding");
    processor->image_format_bit = parameter(run, "image_format_bit");
    processor->packs_half_channels = !has(run, "unpacked-d16-vmem");
}

static void learn_counters(Run *run, Processor *processor) {
    processor->vmcnt_bits = parameter(run, "vmcnt_bits");
    processor->lgkmcnt_bits = parameter(run, "lgkmcnt_bits");
    processor->counts_stores_apart = processor->flat_in_order = has(run, "vscnt");
    processor->counts_each_kind_apart = has_operation(run, "s_wait_samplecnt");
    processor->loads_write_in_order = has(run, "vmem-write-vgpr-in-order");
}

void choose_processor(Run *run, uint32_t elf_flags, uint32_t wave_size) {
    Processor *processor = &run->processor;
    processor->name = run->host->choose(run->host, "elf_machine", elf_flags & ELF_MACHINE,
                                        wave_size == 32 ? "+wavefrontsize32" : "+wavefrontsize64");
    if (!processor->name)
        fail(run, "no installed plugin has the processor 0x%x that the code object's flags name",
             elf_flags & ELF_MACHINE);
    if (parameter(run, "lanes") != wave_size)
        fail(run, "the descriptor asks for waves of %u, which %s lacks", wave_size,
             processor->name);
    learn_registers(run, processor);
    learn_arithmetic(run, processor);
    learn_memory(run, processor);
    learn_counters(run, processor);
}
