; Kernels with results that the IR leaves partly open. A faulty compiler puts the text after
; ALLOWED or WRONG in place of what follows the line's equals sign.
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [64 x i32] poison

define amdgpu_kernel void @plain(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %result = add i32 %x, 77 ; WRONG sub i32 %x, 77
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; Odd work-items divide by zero.
define amdgpu_kernel void @division(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %odd = trunc i32 %id to i1
  %divisor = select i1 %odd, i32 0, i32 %x
  %quotient = udiv i32 1000, %divisor
  %result = add i32 %quotient, 0 ; ALLOWED select i1 %odd, i32 99, i32 %quotient ; WRONG add i32 %quotient, 1
  store i32 %result, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @element(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %picked = extractelement <4 x i32> <i32 51, i32 62, i32 73, i32 84>, i32 %id
  %is_inside = icmp ult i32 %id, 4 ; WRONG icmp ult i32 %id, 3
  %result = add i32 %picked, 0 ; ALLOWED select i1 %is_inside, i32 %picked, i32 99 ; WRONG select i1 %is_inside, i32 %picked, i32 99
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; One step of a float is allowed, and a thousand are not.
define amdgpu_kernel void @fast(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %data, i32 %id
  %x = uitofp i32 %id to float
  %third = fdiv fast float %x, 3.0
  %result = fmul float %third, 1.0 ; ALLOWED fmul float %third, 0x3FF0000020000000 ; WRONG fmul float %third, 0x3FF0008000000000
  store float %result, ptr addrspace(1) %at
  ret void
}

; Fast-math elsewhere in the kernel does not excuse even one step.
define amdgpu_kernel void @exact(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [2 x float], ptr addrspace(1) %data, i32 %id
  %next = getelementptr float, ptr addrspace(1) %at, i32 1
  %x = uitofp i32 %id to float
  %third = fdiv fast float %x, 3.0
  %result = fmul float %x, 1.0 ; WRONG fmul float %x, 0x3FF0000020000000
  store float %third, ptr addrspace(1) %at
  store float %result, ptr addrspace(1) %next
  ret void
}

; Many work-items may leave any value here, but a single one may not.
define amdgpu_kernel void @race(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = add i32 %id, 100 ; ALLOWED sub i32 100, %id ; WRONG add i32 %id, 101
  store i32 %result, ptr addrspace(1) %data
  ret void
}

; A barrier leaves no race, and only the last element is never set.
define amdgpu_kernel void @unset(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wrapped = urem i32 %id, 63
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %wrapped
  store i32 %wrapped, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %index = xor i32 %wrapped, 1
  %other = getelementptr i32, ptr addrspace(3) @shared, i32 %index
  %x = load i32, ptr addrspace(3) %other
  %is_set = icmp ne i32 %index, 63 ; WRONG icmp ne i32 %index, 61
  %result = add i32 %x, 0 ; ALLOWED select i1 %is_set, i32 %x, i32 99 ; WRONG select i1 %is_set, i32 %x, i32 99
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; It never finds what it looks for, so only what it compares can show a fault.
define amdgpu_kernel void @search(ptr addrspace(1) %data, i32 %wanted) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %hash = xor i32 %id, 123456 ; WRONG xor i32 %id, 654321
  %found = icmp eq i32 %hash, %wanted
  br i1 %found, label %report, label %done
report:
  store i32 %id, ptr addrspace(1) %data
  ret void
done:
  ret void
}
