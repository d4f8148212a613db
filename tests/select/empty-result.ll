; A result of no words has no registers for an instruction to write.
; RUN: not cgen -mcpu=gfx1200 %s -o /dev/null 2>&1 | FileCheck %s

; CHECK: :[[#@LINE+2]]:{{[0-9]+}}: error: a value of 0 words does not fit
define {} @empty() {
  %time = call {} @llvm.amdgcn.s.sendmsg.rtn(i32 131)
  ret {} %time
}
