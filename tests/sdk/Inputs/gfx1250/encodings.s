; One line for each way in which gfx1250's encodings differ from gfx12's.
s_mov_b64 s[0:1], 0x123456789abcdef0
s_mov_b64 s[0:1], -100
s_mov_b64 s[0:1], 0x7fffffff
s_add_nc_u64 s[0:1], s[2:3], 0x80000000
s_mov_b64 s[0:1], lit64(1)
v_ceil_f64 v[0:1], 1.1
v_ceil_f64 v[0:1], 123.0
v_ceil_f64 v[0:1], lit64(0x7b)
v_fmaak_f64 v[0:1], v[2:3], v[4:5], 123.0
v_fmamk_f64 v[0:1], 1.1, 1.1, v[4:5]
v_dual_add_f32 v0, v1, v2 :: v_dual_max_i32 v1, v1, v3
v_dual_add_f32 v0, v1, v2 :: v_dual_max_i32 v2, v4, v3
v_dual_fma_f64 v[0:1], -v[8:9], v[4:5], v[10:11] :: v_dual_bitop2_b32 v5, v6, v7 bitop3:0x64
v_dual_mov_b32 v0, v1 :: v_dual_cndmask_b32 v2, -v2, v3, s4
s_wait_xcnt 0x1
s_wait_asynccnt 0x2
s_wait_tensorcnt 0x3
s_get_pc_i64 s[0:1]
s_add_pc_i64 0x100
s_getreg_b32 s0, hwreg(HW_REG_IB_STS2, 6, 4)
s_mov_b64 s[0:1], src_flat_scratch_base_lo
s_load_b32 s0, s[0:1], s2 offset:0x4 scale_offset th:TH_LOAD_NT nv
flat_load_b32 v0, v[2:3] offset:-4
flat_store_b64 v0, v[2:3], s[0:1] offset:4 scale_offset scope:SCOPE_SE nv
buffer_load_b32 v0, off, s[0:3], s4 th:TH_LOAD_NT nv
global_load_async_to_lds_b64 v1, v2, s[0:1] offset:8
global_store_async_from_lds_b8 v[2:3], v1, off
global_load_tr16_b128 v[0:3], v[4:5], off
cluster_load_b32 v0, v[2:3], off
tensor_load_to_lds s[0:3], s[4:11]
tensor_store_from_lds s[0:3], s[4:11], s[12:15], s[16:19] scope:SCOPE_DEV
v_tanh_bf16 v1, -v2 row_shr:1
v_cvt_f32_fp8 v1, v2 byte_sel:1 clamp
v_cvt_pk_fp8_f32 v1, v2, v3 clamp
v_cvt_scale_pk8_f16_fp4 v[32:35], v64, v96 scale_sel:13
v_cvt_scalef32_sr_pk16_bf6_bf16 v[0:2], v[8:15], v4, s0
v_perm_pk16_b6_u4 v[0:2], v4, v[6:7], v[8:9]
v_permlane_xor_b32 v0, v1, s2, 16
v_pk_add_max_i16 v0, v1, v2, v3 op_sel:[1,0,0] clamp
v_fma_mixhi_bf16 v0, -v1, v2, |v3| op_sel_hi:[1,0,1]
v_wmma_f32_16x16x32_bf16 v[0:7], v[8:15], v[16:23], 1.0 matrix_a_reuse neg_hi:[0,0,1]
v_swmmac_i32_16x16x128_iu8 v[24:31], v[0:7], v[8:23], v[32:33] index_key:1 neg_lo:[1,0,0] clamp
v_wmma_f32_16x16x128_f8f6f4 v[0:7], v[8:19], v[24:31], v[40:47] matrix_a_fmt:MATRIX_FMT_FP6 matrix_b_fmt:MATRIX_FMT_FP4
v_wmma_scale16_f32_32x16x128_f4 v[0:15], v[16:31], v[32:39], v[40:55], v[56:57], s[2:3] matrix_b_scale:MATRIX_SCALE_ROW1 matrix_a_scale_fmt:MATRIX_SCALE_FMT_E4M3
v_wmma_ld_scale_paired_b32 v1, v2 matrix_a_scale:MATRIX_SCALE_ROW1 matrix_a_reuse
