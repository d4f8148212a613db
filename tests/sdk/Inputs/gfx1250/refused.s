v_add_f64_e64 v[0:1], 0x123456789, v[2:3]
; CHECK: :[[@LINE-1]]:{{.*}} does not fit in a literal
s_and_b64 s[0:1], 0x123456789, 0x1234
; CHECK: :[[@LINE-1]]:{{.*}} only one unique literal
v_dual_fma_f32 v0, v1, v2, v3 :: v_dual_fma_f32 v1, v2, v3, v7
; CHECK: :[[@LINE-1]]:{{.*}} different VGPR banks
v_dual_add_f64 v[0:1], v[4:5], v[8:9] :: v_dual_mov_b32 v1, v2
; CHECK: :[[@LINE-1]]:{{.*}} must not overlap
global_load_b32 v0, v[2:3], off scale_offset
; CHECK: :[[@LINE-1]]:{{.*}} scale_offset needs an offset
v_pk_add_f32 v[0:1], s[0:1], v[2:3]
; CHECK: :[[@LINE-1]]:{{.*}} first of two scalar registers
s_wait_samplecnt 0
; CHECK: :[[@LINE-1]]:{{.*}} not supported on gfx1250
