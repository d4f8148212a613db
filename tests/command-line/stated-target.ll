; The module's attributes choose the target, and flags win over them with a warning.
; "target-cpu"="gfx803" in a comment means nothing.

; RUN: cgen < %s 2>&1 | FileCheck %s --check-prefix=STATED --implicit-check-not=warning
; RUN: cgen --plugin amdgpu-gfx12 < %s 2>&1 | FileCheck %s --check-prefix=STATED --implicit-check-not=warning
; STATED: amdgcn-amd-amdhsa--gfx1201
; STATED: .wavefront_size: 64

; RUN: cgen -mcpu=gfx1200 < %s 2>&1 | FileCheck %s --check-prefix=OTHER
; OTHER: warning: the input is for gfx1201, and is compiled for gfx1200
; OTHER: .wavefront_size: 32

; RUN: cgen -mattr=-wavefrontsize64,+wavefrontsize32 < %s 2>&1 | FileCheck %s --check-prefix=FEATURE
; FEATURE: warning: '-wavefrontsize64' overrides an earlier '+wavefrontsize64'
; FEATURE: .wavefront_size: 32

; RUN: (cat %s; echo 'define void @other() "target-features"="-wavefrontsize64" { ret void }') \
; RUN:     | cgen 2>&1 | FileCheck %s --check-prefix=MIXED
; MIXED: warning: '@other' asks for -wavefrontsize64, unlike an earlier function

define amdgpu_kernel void @kernel() #0 {
  ret void
}

attributes #0 = { "target-cpu"="gfx1201" "target-features"="+wavefrontsize64" }
