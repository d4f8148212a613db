; --link takes only the definitions that are needed, from text or bitcode, and makes them internal.
; RUN: split-file %s %t && cd %t && llvm-as first.ll
; RUN: cgen -mcpu=gfx1200 -print-after=read -stop-after=read main.ll --link first.ll --link second.ll 2>&1 \
; RUN:     | FileCheck %s --implicit-check-not=unneeded
; RUN: cgen -mcpu=gfx1200 -print-after=read -stop-after=read main.ll --link first.bc --link second.ll 2>&1 \
; RUN:     | FileCheck %s --implicit-check-not=unneeded
; CHECK: constant @setting {{.*}} = 01
; CHECK: define ccc i32 @helper()
; CHECK: define ccc i32 @needed()
; CHECK: call @[[RENAMED:helper.[0-9]+]]
; CHECK: define ccc i32 @[[RENAMED]]()
; CHECK: define ccc i32 @deeper()
; CHECK: return 2

; RUN: cgen -mcpu=gfx1200 -filetype=obj main.ll --link first.bc --link second.ll
; RUN: llvm-nm --extern-only -j main.o | FileCheck %s --check-prefix=EXPORTED --implicit-check-not=e
; EXPORTED: kernel
; EXPORTED: kernel.kd
; EXPORTED: setting

; An error in a library names the library.
; RUN: not cgen -mcpu=gfx1200 main.ll --link broken.ll 2>&1 | FileCheck %s --check-prefix=BROKEN
; BROKEN: broken.ll:2:3: error: expected an instruction

;--- main.ll
@setting = weak_odr addrspace(4) constant i32 1
define internal i32 @helper() { ret i32 5 }
define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %a = call i32 @needed()
  %b = call i32 @helper()
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

;--- first.ll
@setting = addrspace(4) constant i32 9
declare i32 @deeper()
define i32 @unneeded() { ret i32 0 }
define linkonce_odr i32 @needed() {
  %r = call i32 @helper()
  ret i32 %r
}
define internal i32 @helper() {
  %a = call i32 @deeper()
  %b = load i32, ptr addrspace(4) @setting
  %sum = add i32 %a, %b
  ret i32 %sum
}

;--- second.ll
define i32 @deeper() { ret i32 2 }
define i32 @needed() { ret i32 3 }

;--- broken.ll
define i32 @needed() {
  return 1
}
