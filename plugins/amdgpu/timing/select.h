/* Selection of what orders, delays or inspects a wave. Each function returns false for a value
 * that is not its subject. */
#ifndef AMDGPU_TIMING_SELECT_H
#define AMDGPU_TIMING_SELECT_H

#include "../family.h"

bool select_fence(CgenContext *context, CgenValue value);
/* Barriers, explicit waits, messages, clocks, scheduling hints and named registers. */
bool select_wave_control(CgenContext *context, CgenValue value);

#endif
