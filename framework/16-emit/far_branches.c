/* Branches that cannot reach their targets. The family replaces such a branch, mostly with the
 * opposite branch around a far jump. Its neighbours with the same target then borrow that jump,
 * so that a long row of early exits does not double in size. */
#include "09-machine/control.h"
#include "14-waits/flow.h"
#include "16-emit/emitter.h"

typedef struct Relaxer {
    Emitter *emitter;
    Arena *scratch;
    /* By label: that of the latest far jump to it, or 0. Jumps of earlier rounds are not offered,
     * as one that is out of reach in its turn would borrow itself. */
    Ids far_jumps;
    Code replacement; /* of one branch */
    Edits edits;      /* of one block */
} Relaxer;

/* The next free label stands for the end of the replacement. */
static bool needs_replacement(Relaxer *relaxer, const Site *site, int64_t distance) {
    const Emitter *emitter = relaxer->emitter;
    relaxer->replacement.count = 0;
    return emitter->hooks->relax_branch(&emitter->compilation->context, site->instruction, distance,
                                        emitter->labels.count);
}

/* Asks for twice the reach, since the code in between may yet grow. */
static bool borrow_far_jump(Relaxer *relaxer, const Site *site) {
    const Emitter *emitter = relaxer->emitter;
    uint32_t target = site->fixup.operand.id;
    uint32_t jump = target < relaxer->far_jumps.count ? relaxer->far_jumps.items[target] : 0;
    if (!jump ||
        needs_replacement(relaxer, site, 2 * ((int64_t)emitter->labels.items[jump] - site->start)))
        return false;
    fixed_operand(site)->id = jump;
    return true;
}

/* Until the next encoding, a new label counts as lying where the branch ends. */
static uint32_t new_label(Relaxer *relaxer, const Site *site) {
    PUSH(relaxer->scratch, relaxer->emitter->labels, site->end);
    return relaxer->emitter->labels.count - 1;
}

static void insert_label(Relaxer *relaxer, uint32_t position, uint32_t label) {
    Operand *operand = NEW_UNSET(relaxer->emitter->machine->arena, Operand, 1);
    *operand = block_operand(label);
    PUSH(
        relaxer->scratch, relaxer->edits,
        (Edit){position, {.operation = CGEN_PSEUDO_MARK, .operands = operand, .operand_count = 1}});
}

static void offer_far_jump(Relaxer *relaxer, const Site *site, uint32_t position) {
    uint32_t jump = new_label(relaxer, site);
    insert_label(relaxer, position, jump);
    EXTEND(relaxer->scratch, relaxer->far_jumps, jump);
    relaxer->far_jumps.items[site->fixup.operand.id] = jump;
}

static void replace_branch(Relaxer *relaxer, const Site *site, uint32_t position) {
    const Code *code = &relaxer->replacement;
    uint32_t after = new_label(relaxer, site);
    for (uint32_t index = 0; index < code->count; index++) {
        PUSH(relaxer->scratch, relaxer->edits, (Edit){position, code->items[index]});
        const Operand *target = index ? NULL : branch_target(code->items);
        if (target && target->id == after)
            offer_far_jump(relaxer, site, position);
    }
    insert_label(relaxer, position, after);
    PUSH(relaxer->scratch, relaxer->edits, (Edit){.position = position});
}

static bool relax_branch(Relaxer *relaxer, const Site *site, const Code *code) {
    if (site->fixup.kind != FIXUP_BRANCH)
        return false;
    int64_t distance = label_offset(relaxer->emitter, site) - site->start;
    relaxer->emitter->machine->location = site->instruction->location;
    if (!needs_replacement(relaxer, site, distance))
        return false;
    /* To ask about the jump takes the replacement away, so it is made again. */
    if (!borrow_far_jump(relaxer, site) && needs_replacement(relaxer, site, distance))
        replace_branch(relaxer, site, (uint32_t)(site->instruction - code->items));
    return true;
}

bool relax_branches(Emitter *emitter) {
    MachineFunction *machine = emitter->machine;
    Relaxer relaxer = {.emitter = emitter, .scratch = &emitter->compilation->scratch};
    bool has_changed = false;
    machine->output = &relaxer.replacement;
    for (uint32_t next = 0; next < emitter->sites.count;) {
        uint32_t block = emitter->sites.items[next].block;
        Code *code = block == IN_PREAMBLE ? &emitter->preamble : &machine->blocks.items[block].code;
        relaxer.edits.count = 0;
        for (; next < emitter->sites.count && emitter->sites.items[next].block == block; next++)
            has_changed |= relax_branch(&relaxer, &emitter->sites.items[next], code);
        apply_edits(machine, code, relaxer.edits);
    }
    machine->output = NULL;
    return has_changed;
}
