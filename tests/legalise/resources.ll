; Buffer and image intrinsics become the instruction that their name and types call for.
; RUN: cgen -mcpu=gfx900 %s -o - | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: cgen -mcpu=gfx1200 %s -o - | FileCheck %s --check-prefixes=CHECK,NEW

; CHECK-LABEL: short_texels:
; OLD: image_load v[{{.*}} dmask:0xb unorm slc da d16
; NEW: image_load v[{{.*}} dmask:0xb dim:SQ_RSRC_IMG_2D_ARRAY th:TH_LOAD_HT d16
define <3 x half> @short_texels(<8 x i32> inreg %image, i32 %x, i32 %y, i32 %layer) {
  %texel = call <3 x half> @llvm.amdgcn.image.load.2darray.v3f16.i32(i32 11, i32 %x, i32 %y, i32 %layer, <8 x i32> %image, i32 0, i32 2)
  ret <3 x half> %texel
}

; CHECK-LABEL: short_coordinates:
; CHECK: image_sample_l v[0:3], {{.*}} a16
define <4 x float> @short_coordinates(<8 x i32> inreg %image, <4 x i32> inreg %sampler, half %x, half %y, half %level) {
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f16(i32 15, half %x, half %y, half %level, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

; CHECK-LABEL: indexed:
; OLD: buffer_load_ushort v0, v0, s[{{.*}}], 0 idxen offset:8 glc
; NEW: buffer_load_u16 v0, v0, s[{{.*}}], null idxen offset:8 th:TH_LOAD_NT
define i16 @indexed(<4 x i32> inreg %buffer, i32 %index) {
  %short = call i16 @llvm.amdgcn.struct.buffer.load.i16(<4 x i32> %buffer, i32 %index, i32 8, i32 0, i32 1)
  ret i16 %short
}

; A resource that differs between lanes is served one value at a time.
; CHECK-LABEL: divergent:
; CHECK: v_readfirstlane_b32
; CHECK: buffer_atomic_{{umax|max_u32}} v{{.*}} offen offset:16
; CHECK: s_cbranch_execnz
define void @divergent(ptr addrspace(8) %buffer, i32 %base, i32 %value) {
  %offset = add i32 %base, 16
  call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.umax.i32(i32 %value, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  ret void
}
