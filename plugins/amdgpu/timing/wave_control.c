/* Selection of what acts on the wave rather than on values: barriers, explicit waits, messages,
 * clocks, scheduling hints, and registers by name. */
#include "select.h"

#include "../emit.h"
#include "../program/program.h"

#include <cgen/selection.h>
#include <string.h>

enum {
    ORDERED = CGEN_INSTRUCTION_ORDERED,
    GLUED = CGEN_INSTRUCTION_GLUED,
    BARRIER = CGEN_INSTRUCTION_BARRIER,
};

/* Operands of s_getreg_b32: a register, its lowest bit from bit 6, its width less 1 from bit 11. */
enum {
    SHADER_CYCLES = 29 | 19 << 11,
    SHADER_CYCLES_LOW = 29 | 31 << 11,
    SHADER_CYCLES_HIGH = 30 | 31 << 11,
};

enum { MESSAGE_GET_REALTIME = 0x83, WORKGROUP_BARRIER = -1 };

typedef struct Control Control;
typedef void Selector(CgenContext *, CgenValue, const Control *);

struct Control {
    const char *intrinsic;
    Selector *select;
    const char *operation;
    uint32_t flags;
};

static CgenOperand result_of(CgenContext *context, CgenValue value) {
    return context->selection->result(context, value);
}

static CgenOperand argument(CgenContext *context, CgenValue value, uint32_t index) {
    CgenValue operand = context->ir->node(context, value)->operands[index];
    return context->selection->source(context, operand, 0, 0);
}

/* If lanes differ, the first one's value is taken. */
static CgenOperand scalar_argument(CgenContext *context, CgenValue value, uint32_t index) {
    CgenOperand operand = argument(context, value, index);
    return operand.kind == CGEN_OPERAND_IMMEDIATE
               ? operand
               : context->selection->move_to_bank(context, operand, BANK_SGPR);
}

static CgenOperand constant_argument(CgenContext *context, CgenValue value) {
    const CgenNode *node = context->ir->node(context, value);
    const CgenNode *operand = context->ir->node(context, node->operands[0]);
    if (operand->operation != CGEN_OP_CONSTANT)
        FAIL(context, context->ir->location(context, value),
             "the first argument of this intrinsic must be a constant");
    return immediate((uint16_t)operand->detail.bits);
}

static void emit_copy(CgenContext *context, uint32_t flags, CgenOperand to, CgenOperand from) {
    emit_operands(context, CGEN_PSEUDO_COPY, flags,
                  OPERANDS(with_flags(to, CGEN_OPERAND_DEFINE), from));
}

static void emit_control(CgenContext *context, CgenValue value, const char *name, uint32_t flags,
                         CgenOperand *operands, size_t count) {
    int32_t operation = find_name(context, CGEN_NAME_OPERATION, name);
    if (operation == CGEN_NOT_FOUND)
        FAIL(context, context->ir->location(context, value), "this needs '%s', which %s lacks",
             name, context->host->processor(context));
    emit_operands(context, (uint32_t)operation, flags, operands, count);
}

/* One instruction, with the intrinsic's result and its constant argument, if it has them. */
static void select_direct(CgenContext *context, CgenValue value, const Control *control) {
    const CgenNode *node = context->ir->node(context, value);
    CgenOperand operands[2];
    size_t count = 0;
    if (node->type != CGEN_VOID)
        operands[count++] = result_of(context, value);
    if (node->operand_count)
        operands[count++] = constant_argument(context, value);
    emit_control(context, value, control->operation, control->flags, operands, count);
}

static void select_mark(CgenContext *context, CgenValue value, const Control *control) {
    (void)value;
    if (control->flags)
        emit_operands(context, CGEN_PSEUDO_MARK, control->flags, NULL, 0);
}

/* The last argument goes in M0. */
static void select_with_m0(CgenContext *context, CgenValue value, const Control *control) {
    uint32_t last = context->ir->node(context, value)->operand_count - 1;
    CgenOperand message = last ? constant_argument(context, value) : no_operand();
    emit_copy(context, 0, physical(REGISTER_M0, 1), scalar_argument(context, value, last));
    emit_control(context, value, control->operation, control->flags | GLUED, &message, last);
}

static void select_with_scalar(CgenContext *context, CgenValue value, const Control *control) {
    emit_control(context, value, control->operation, control->flags,
                 OPERANDS(scalar_argument(context, value, 0)));
}

static void select_message_result(CgenContext *context, CgenValue value, const Control *control) {
    CgenOperand result = result_of(context, value);
    emit_control(context, value, result.size == 2 ? "s_sendmsg_rtn_b64" : "s_sendmsg_rtn_b32",
                 control->flags, OPERANDS(result, constant_argument(context, value)));
}

static void select_set_register(CgenContext *context, CgenValue value, const Control *control) {
    CgenOperand source = scalar_argument(context, value, 1);
    emit_control(context, value,
                 source.kind == CGEN_OPERAND_IMMEDIATE ? "s_setreg_imm32_b32" : "s_setreg_b32",
                 control->flags, OPERANDS(constant_argument(context, value), source));
}

static void select_barrier(CgenContext *context, CgenValue value, const Control *control) {
    if (largest_workgroup(context) <= family_of(context)->wave_size) {
        select_mark(context, value, control);
    } else if (has_operation(context, "s_barrier_signal")) {
        EMIT_FLAGGED(context, ORDERED, "s_barrier_signal", immediate(WORKGROUP_BARRIER));
        EMIT_FLAGGED(context, ORDERED, "s_barrier_wait", immediate((uint16_t)WORKGROUP_BARRIER));
    } else {
        emit_control(context, value, "s_barrier", ORDERED, NULL, 0);
    }
}

static void select_barrier_signal(CgenContext *context, CgenValue value, const Control *control) {
    emit_control(context, value, control->operation, control->flags,
                 OPERANDS(immediate((int16_t)constant_argument(context, value).value)));
}

/* A barrier of one wave leaves SCC as it is, and that wave is the first. */
static void select_first_signal(CgenContext *context, CgenValue value, const Control *control) {
    CgenOperand mask = result_of(context, value);
    EMIT_FLAGGED(context, ORDERED, "s_cmp_eq_u32", immediate(0), immediate(0));
    select_barrier_signal(context, value, control);
    CgenOperand all = immediate(-1), none = immediate(0);
    all.size = none.size = mask.size;
    emit_control(context, value, mask.size == 2 ? "s_cselect_b64" : "s_cselect_b32", GLUED,
                 OPERANDS(mask, all, none));
}

static void select_barrier_state(CgenContext *context, CgenValue value, const Control *control) {
    CgenOperand barrier = scalar_argument(context, value, 0);
    bool is_inline = barrier.kind == CGEN_OPERAND_IMMEDIATE && (int32_t)barrier.value >= -16 &&
                     (int32_t)barrier.value <= 64;
    if (!is_inline)
        emit_copy(context, 0, physical(REGISTER_M0, 1), barrier);
    emit_control(
        context, value, control->operation, control->flags | (is_inline ? 0 : GLUED),
        OPERANDS(result_of(context, value), is_inline ? barrier : physical(REGISTER_M0, 1)));
}

/* The wave's number in its workgroup arrives in bits 25 to 29 of TTMP8. */
static void select_wave_number(CgenContext *context, CgenValue value, const Control *control) {
    emit_control(context, value, control->operation, control->flags,
                 OPERANDS(result_of(context, value), physical(REGISTER_TTMP0 + 8, 1),
                          immediate(25 | 5 << 16)));
}

static const Control controls[] = {
    {"amdgcn.s.barrier", select_barrier, NULL, ORDERED},
    {"amdgcn.wave.barrier", select_mark, NULL, ORDERED},
    {"amdgcn.sched.barrier", select_mark, NULL, BARRIER},
    {"amdgcn.sched.group.barrier", select_mark, NULL, 0},
    {"amdgcn.iglp.opt", select_mark, NULL, 0},
    {"amdgcn.s.barrier.signal", select_barrier_signal, "s_barrier_signal", ORDERED},
    {"amdgcn.s.barrier.signal.isfirst", select_first_signal, "s_barrier_signal_isfirst",
     ORDERED | GLUED},
    {"amdgcn.s.get.barrier.state", select_barrier_state, "s_get_barrier_state", ORDERED},
    {"amdgcn.s.barrier.wait", select_direct, "s_barrier_wait", ORDERED},
    {"amdgcn.s.waitcnt", select_direct, "s_waitcnt", ORDERED},
    {"amdgcn.s.wait.loadcnt", select_direct, "s_wait_loadcnt", ORDERED},
    {"amdgcn.s.wait.storecnt", select_direct, "s_wait_storecnt", ORDERED},
    {"amdgcn.s.wait.samplecnt", select_direct, "s_wait_samplecnt", ORDERED},
    {"amdgcn.s.wait.bvhcnt", select_direct, "s_wait_bvhcnt", ORDERED},
    {"amdgcn.s.wait.expcnt", select_direct, "s_wait_expcnt", ORDERED},
    {"amdgcn.s.wait.dscnt", select_direct, "s_wait_dscnt", ORDERED},
    {"amdgcn.s.wait.kmcnt", select_direct, "s_wait_kmcnt", ORDERED},
    {"amdgcn.s.nop", select_direct, "s_nop", BARRIER},
    {"amdgcn.s.sleep", select_direct, "s_sleep", ORDERED},
    {"amdgcn.s.sleep.var", select_with_scalar, "s_sleep_var", ORDERED},
    {"amdgcn.s.sethalt", select_direct, "s_sethalt", ORDERED},
    {"amdgcn.s.setprio", select_direct, "s_setprio", BARRIER},
    {"amdgcn.s.incperflevel", select_direct, "s_incperflevel", ORDERED},
    {"amdgcn.s.decperflevel", select_direct, "s_decperflevel", ORDERED},
    {"amdgcn.s.sendmsg", select_with_m0, "s_sendmsg", ORDERED},
    {"amdgcn.s.sendmsghalt", select_with_m0, "s_sendmsghalt", ORDERED},
    {"amdgcn.s.sendmsg.rtn", select_message_result, NULL, ORDERED},
    {"amdgcn.s.ttracedata", select_with_m0, "s_ttracedata", ORDERED},
    {"amdgcn.s.ttracedata.imm", select_direct, "s_ttracedata_imm", ORDERED},
    {"amdgcn.s.getreg", select_direct, "s_getreg_b32", BARRIER},
    {"amdgcn.s.setreg", select_set_register, NULL, BARRIER},
    {"amdgcn.s.memtime", select_direct, "s_memtime", BARRIER},
    {"amdgcn.s.memrealtime", select_direct, "s_memrealtime", BARRIER},
    {"amdgcn.s.get.waveid.in.workgroup", select_direct, "s_get_waveid_in_workgroup", 0},
    {"amdgcn.wave.id", select_wave_number, "s_bfe_u32", 0},
    {"amdgcn.s.dcache.inv", select_direct, "s_dcache_inv", ORDERED},
    {"amdgcn.s.dcache.inv.vol", select_direct, "s_dcache_inv_vol", ORDERED},
    {"amdgcn.s.dcache.wb", select_direct, "s_dcache_wb", ORDERED},
    {"amdgcn.s.dcache.wb.vol", select_direct, "s_dcache_wb_vol", ORDERED},
    {"amdgcn.buffer.wbinvl1", select_direct, "buffer_wbinvl1", ORDERED},
    {"amdgcn.buffer.wbinvl1.vol", select_direct, "buffer_wbinvl1_vol", ORDERED},
};

static CgenOperand read_hardware_register(CgenContext *context, uint32_t field) {
    CgenOperand result = new_virtual(context, BANK_SGPR, 1);
    EMIT_FLAGGED(context, BARRIER, "s_getreg_b32", result, immediate(field));
    return result;
}

static void emit_pair(CgenContext *context, CgenOperand result, CgenOperand low, CgenOperand high) {
    emit_operands(context, CGEN_PSEUDO_COPY, 0,
                  OPERANDS(with_flags(result, CGEN_OPERAND_DEFINE), low, high));
}

static void select_cycle_counter(CgenContext *context, CgenOperand result) {
    if (has_feature(context, "shader-cycles-hi-lo-registers")) {
        /* If the upper half moved between its two reads, the lower one has just been zero. */
        CgenOperand before = read_hardware_register(context, SHADER_CYCLES_HIGH);
        CgenOperand low = read_hardware_register(context, SHADER_CYCLES_LOW);
        CgenOperand high = read_hardware_register(context, SHADER_CYCLES_HIGH);
        CgenOperand checked = new_virtual(context, BANK_SGPR, 1);
        EMIT(context, "s_cmp_eq_u32", before, high);
        EMIT_FLAGGED(context, GLUED, "s_cselect_b32", checked, low, immediate(0));
        emit_pair(context, result, checked, high);
    } else if (has_feature(context, "shader-cycles-register")) {
        emit_pair(context, result, read_hardware_register(context, SHADER_CYCLES), immediate(0));
    } else {
        EMIT_FLAGGED(context, BARRIER, "s_memtime", result);
    }
}

/* LLVM's reference gives zero where there is no such clock. */
static void select_steady_counter(CgenContext *context, CgenOperand result) {
    if (has_operation(context, "s_memrealtime"))
        EMIT_FLAGGED(context, BARRIER, "s_memrealtime", result);
    else if (has_operation(context, "s_sendmsg_rtn_b64"))
        EMIT_FLAGGED(context, BARRIER, "s_sendmsg_rtn_b64", result,
                     immediate(MESSAGE_GET_REALTIME));
    else
        emit_pair(context, result, immediate(0), immediate(0));
}

static CgenOperand named_register(CgenContext *context, CgenValue value, uint32_t size) {
    static const struct {
        const char *name;
        uint32_t number, size;
    } registers[] = {{"m0", REGISTER_M0, 1},
                     {"exec", REGISTER_EXEC, 2},
                     {"exec_lo", REGISTER_EXEC, 1},
                     {"exec_hi", REGISTER_EXEC + 1, 1},
                     {"flat_scratch", REGISTER_FLAT_SCRATCH, 2},
                     {"flat_scratch_lo", REGISTER_FLAT_SCRATCH, 1},
                     {"flat_scratch_hi", REGISTER_FLAT_SCRATCH + 1, 1}};
    const char *name = context->ir->node(context, value)->detail.text;
    CgenLocation location = context->ir->location(context, value);
    for (size_t index = 0; index < COUNT_OF(registers); index++) {
        if (strcmp(name, registers[index].name) != 0)
            continue;
        if (find_name(context, CGEN_NAME_REGISTER, registers[index].name) == CGEN_NOT_FOUND)
            FAIL(context, location, "%s has no register '%s'", context->host->processor(context),
                 name);
        if (size != registers[index].size)
            FAIL(context, location, "'%s' has %u bits", name, 32 * registers[index].size);
        return physical(registers[index].number, size);
    }
    FAIL(context, location,
         "register '%s' cannot be named here; m0, exec and flat_scratch can, and the _lo and _hi "
         "halves of the last two",
         name);
}

static bool select_intrinsic(CgenContext *context, CgenValue value, int32_t intrinsic) {
    for (size_t index = 0; index < COUNT_OF(controls); index++) {
        if (find_name(context, CGEN_NAME_INTRINSIC, controls[index].intrinsic) == intrinsic) {
            controls[index].select(context, value, &controls[index]);
            return true;
        }
    }
    return false;
}

bool select_wave_control(CgenContext *context, CgenValue value) {
    uint32_t operation = context->ir->node(context, value)->operation;
    switch (operation) {
    case CGEN_OP_READ_CYCLE_COUNTER:
        select_cycle_counter(context, result_of(context, value));
        return true;
    case CGEN_OP_READ_STEADY_COUNTER:
        select_steady_counter(context, result_of(context, value));
        return true;
    case CGEN_OP_READ_REGISTER: {
        CgenOperand result = result_of(context, value);
        emit_copy(context, BARRIER, result, named_register(context, value, result.size));
        return true;
    }
    case CGEN_OP_WRITE_REGISTER: {
        CgenOperand source = scalar_argument(context, value, 0);
        emit_copy(context, BARRIER, named_register(context, value, source.size), source);
        return true;
    }
    default:
        return operation >= CGEN_OP_INTRINSIC &&
               select_intrinsic(context, value, (int32_t)(operation - CGEN_OP_INTRINSIC));
    }
}
