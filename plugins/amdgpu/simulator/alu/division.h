/* The steps from which code builds a correctly rounded division, and an exact reduction by pi. */
#ifndef AMDGPU_SIMULATOR_DIVISION_H
#define AMDGPU_SIMULATOR_DIVISION_H

#include "number.h"

/* v_div_scale. `value` is one of the other two. Sets the flag if the quotient needs unscaling. */
double scale_for_division(const Type *, double value, double denominator, double numerator,
                          bool *flag);
/* v_div_fmas where that flag is set. */
double fuse_and_unscale(const Type *, double a, double b, double quotient);
/* v_div_fixup. */
double fix_quotient(const Type *, double quotient, double denominator, double numerator);
/* v_trig_preop_f64. */
double part_of_two_over_pi(double angle, uint32_t segment);

#endif
