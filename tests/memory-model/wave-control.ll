; The intrinsics that act on a wave, and the clocks of each generation.
; RUN: split-file %s %t
; RUN: cgen -mcpu=gfx900 < %t/all.ll | FileCheck %s --check-prefixes=CHECK,GFX9
; RUN: cgen -mcpu=gfx1030 < %t/all.ll | FileCheck %s --check-prefixes=CHECK,GFX10
; RUN: cgen -mcpu=gfx1200 < %t/all.ll | FileCheck %s --check-prefixes=CHECK,GFX12
; RUN: cgen -mcpu=gfx1200 < %t/gfx12.ll | FileCheck %s --check-prefix=SPLIT
; RUN: not cgen -mcpu=gfx900 < %t/gfx12.ll 2>&1 | FileCheck %s --check-prefix=MISSING

;--- all.ll
; CHECK-LABEL: {{^}}controls:
; CHECK: s_sleep 3
; CHECK: s_setprio 2
; CHECK: s_mov_b32 m0, s{{[0-9]+}}
; GFX9-NEXT: s_nop 0
; CHECK: s_sendmsg sendmsg(MSG_INTERRUPT)
; CHECK: s_setreg_imm32_b32 hwreg({{.*}}MODE, 0, 2), {{3|0x3}}
; GFX9-NEXT: s_nop 1
; CHECK: s_getreg_b32 s{{[0-9]+}}, hwreg({{.*}}MODE, 0, 2)
define i32 @controls(i32 inreg %x) {
  call void @llvm.amdgcn.s.sleep(i32 3)
  call void @llvm.amdgcn.s.setprio(i16 2)
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 %x)
  call void @llvm.amdgcn.s.setreg(i32 2049, i32 3)
  %mode = call i32 @llvm.amdgcn.s.getreg(i32 2049)
  ret i32 %mode
}

; CHECK-LABEL: {{^}}cycles:
; GFX9: s_memtime
; GFX9-NEXT: s_waitcnt lgkmcnt(0)
; GFX10: hwreg(HW_REG_SHADER_CYCLES, 0, 20)
; GFX12: hwreg(HW_REG_SHADER_CYCLES_HI)
; GFX12: hwreg(HW_REG_SHADER_CYCLES_LO)
; GFX12: hwreg(HW_REG_SHADER_CYCLES_HI)
; GFX12: s_cselect_b32
define i64 @cycles() {
  %now = call i64 @llvm.readcyclecounter()
  ret i64 %now
}

; CHECK-LABEL: {{^}}steady:
; GFX9: s_memrealtime
; GFX10: s_memrealtime
; GFX12: s_sendmsg_rtn_b64 s[{{.*}}], sendmsg(MSG_RTN_GET_REALTIME)
; GFX12-NEXT: s_wait_kmcnt 0x0
define i64 @steady() {
  %now = call i64 @llvm.readsteadycounter()
  ret i64 %now
}

; CHECK-LABEL: {{^}}registers:
; CHECK: s_mov_b32 m0, 5
; CHECK: mov_b32{{.*}}, exec_lo
define i32 @registers() {
  call void @llvm.write_register.i32(metadata !0, i32 5)
  %lanes = call i32 @llvm.read_register.i32(metadata !1)
  ret i32 %lanes
}

!0 = !{!"m0"}
!1 = !{!"exec_lo"}

;--- gfx12.ll
; SCC comes late from this signal.
; SPLIT: s_cmp_eq_u32 0, 0
; SPLIT-NEXT: s_barrier_signal_isfirst -1
; SPLIT-NEXT: s_wait_kmcnt 0x0
; SPLIT-NEXT: s_cselect_b32
; SPLIT: s_barrier_wait
; MISSING: error: {{.*}}gfx12-insts
define i1 @first() {
  %is = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  ret i1 %is
}
