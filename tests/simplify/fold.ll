; Folding on legal IR removes what legalisation leaves behind, and no more than is right.
; RUN: cgen -mcpu=gfx900 -print-after=optimise -stop-after=optimise %s -o /dev/null 2>&1 | FileCheck %s

; CHECK-LABEL: @low_half_alone
; CHECK-NOT: i64 = add
; CHECK: i32 = add
; CHECK-NOT: i64 = add
define i32 @low_half_alone(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  %low = trunc i64 %sum to i32
  ret i32 %low
}

; CHECK-LABEL: @bytes_put_back
; CHECK: [[X:%[0-9]+]]: i32 = parameter
; CHECK-NEXT: return [[X]]
define i32 @bytes_put_back(i32 %x) {
  %low = and i32 %x, 255
  %high = lshr i32 %x, 8
  %back = shl i32 %high, 8
  %whole = or i32 %back, %low
  ret i32 %whole
}

; CHECK-LABEL: @signed_load
; CHECK: [[V:%[0-9]+]]: i32 = load {{.*}} bytes 1 signed
; CHECK-NEXT: return [[V]]
define i32 @signed_load(ptr addrspace(3) %p) {
  %byte = load i8, ptr addrspace(3) %p
  %word = sext i8 %byte to i32
  ret i32 %word
}

; CHECK-LABEL: @commuted
; CHECK: return 0
define i32 @commuted(i32 %a, i32 %b) {
  %one = mul i32 %a, %b
  %other = mul i32 %b, %a
  %difference = sub i32 %one, %other
  ret i32 %difference
}

; Whether a denormal is flushed is for the machine to say.
; CHECK-LABEL: @denormal
; CHECK: fmul
define float @denormal() {
  %product = fmul float 0x3810000000000000, 0.5
  ret float %product
}

; CHECK-LABEL: @strict_factors
; CHECK-COUNT-2: fmul
define float @strict_factors(float %x) {
  %once = fmul float %x, 3.0
  %twice = fmul float %once, 5.0
  ret float %twice
}

; CHECK-LABEL: @loose_factors
; CHECK: fmul
; CHECK-NOT: fmul
define float @loose_factors(float %x) {
  %once = fmul reassoc float %x, 3.0
  %twice = fmul reassoc float %once, 5.0
  ret float %twice
}

; CHECK-LABEL: @progression
; CHECK: = mul
; CHECK-NOT: = mul
define void @progression(ptr addrspace(3) %p, i32 %row, i32 %stride) {
  %first = mul i32 %row, %stride
  store volatile i32 %first, ptr addrspace(3) %p
  %next = add i32 %row, 1
  %second = mul i32 %next, %stride
  store volatile i32 %second, ptr addrspace(3) %p
  ret void
}

; The mask is what makes the OR a sum, which an instruction may take as its offset.
; CHECK-LABEL: @disjoint_needs_its_mask
; CHECK: [[EVEN:%[0-9]+]]: i32 = and
; CHECK-NEXT: or [[EVEN]], 1 disjoint
define i32 @disjoint_needs_its_mask(i32 %x) {
  %even = and i32 %x, -2
  %odd = or disjoint i32 %even, 1
  ret i32 %odd
}
