; A kernel that is linked with ROCm's math library, from Debian's rocm-device-libs, computes the
; right values: tanh and erf of 0.5, -1 and 2, in millionths.
; RUN: library=$(dirname "$(dpkg -L rocm-device-libs | grep '/ocml.bc$')")
; RUN: for processor in gfx803 gfx1100; do \
; RUN:     cgen -mcpu=$processor -filetype=hsaco %s -o kernel.hsaco --link $library/ocml.bc \
; RUN:         --link $library/oclc_daz_opt_off.bc --link $library/oclc_finite_only_off.bc \
; RUN:         --link $library/oclc_unsafe_math_off.bc --link $library/oclc_isa_version_803.bc; \
; RUN:     cgen-run kernel.hsaco kernel --global-size 3 --local-size 3 'f32[]:0.5,-1,2' 'i32[6]' \
; RUN:         | FileCheck %s; \
; RUN: done
; CHECK: argument 1: 462117 520499 -761594 -842700 964027 995322

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %from
  %tanh = call float @__ocml_tanh_f32(float %x)
  %erf = call float @__ocml_erf_f32(float %x)
  %first = insertelement <2 x float> poison, float %tanh, i32 0
  %both = insertelement <2 x float> %first, float %erf, i32 1
  %scaled = fmul <2 x float> %both, splat (float 1.0e6)
  %whole = fptosi <2 x float> %scaled to <2 x i32>
  %to = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %id
  store <2 x i32> %whole, ptr addrspace(1) %to
  ret void
}
