; Functions that take turns at the passes get the code that each gets on its own, as these few do on
; several threads. These differ in all that a plugin keeps about a function.
; RUN: for cpu in gfx900 gfx942 gfx1200; do cgen -mcpu=$cpu %s -o together.s; \
; RUN:   cgen -mcpu=$cpu %s -j 4 -o alone.s; cmp together.s alone.s; done
; RUN: FileCheck %s < together.s

; Messages come in the order of the functions, though a later one may meet its fault in an earlier pass.
; RUN: for fault in 'call void asm "wrong", ""()' 'call void asm "", "~{s88}"()'; do \
; RUN:   sed "s/; first\$/$fault/; s/; second\$/call void @llvm.amdgcn.s.ttracedata.imm(i16 1)/" %s > bad.ll; \
; RUN:   not cgen -mcpu=gfx900 bad.ll 2> together; not cgen -mcpu=gfx900 -j 4 bad.ll 2> alone; \
; RUN:   cmp together alone; cat together; done | FileCheck %s --check-prefix=ORDER
; ORDER: error: {{.*}}'wrong'
; ORDER-NOT: error:
; ORDER: warning: '~{s88}' clobbers
; ORDER: error: {{.*}}ttracedata

@small = addrspace(3) global i32 poison
@large = addrspace(3) global [16 x i32] poison
@dynamic = external addrspace(3) global [0 x i32]

; CHECK-LABEL: small_alone:
; CHECK: 0x3e8
; CHECK: 0x7d4
define amdgpu_kernel void @small_alone(ptr addrspace(1) %out, float %x) #0 {
  store volatile ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @small, i32 1000), ptr addrspace(1) %out
  store volatile ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @dynamic, i32 2000), ptr addrspace(1) %out
  %quotient = fdiv float 3.0, %x
  store volatile float %quotient, ptr addrspace(1) %out
  ; first
  ret void
}

; CHECK-LABEL: small_after_large:
; CHECK: 0x428
; CHECK: 0x814
define amdgpu_kernel void @small_after_large(ptr addrspace(1) %out, float %x) #1 {
  store volatile ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @small, i32 1000), ptr addrspace(1) %out
  store volatile ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @dynamic, i32 2000), ptr addrspace(1) %out
  store volatile i32 1, ptr addrspace(3) @large
  %quotient = fdiv float 3.0, %x
  store volatile float %quotient, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @spills(ptr addrspace(1) %out) #2 {
  %id = call i32 @llvm.amdgcn.workitem.id.y()
  %own = getelementptr <64 x i32>, ptr addrspace(1) %out, i32 %id
  %words = load volatile <64 x i32>, ptr addrspace(1) %own
  store volatile <64 x i32> %words, ptr addrspace(1) %own
  ; second
  ret void
}

define i32 @has_frame(i32 %index) {
  %array = alloca [300 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %value = load volatile i32, ptr addrspace(5) %element
  ret i32 %value
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" "amdgpu-flat-work-group-size"="1,64" }
attributes #1 = { "denormal-fp-math-f32"="ieee,ieee" }
attributes #2 = { "amdgpu-num-vgpr"="24" }
