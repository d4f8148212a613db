target triple = "amdgcn-amd-amdhsa"

; out[i] = in[i] + bias
define amdgpu_kernel void @add(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %bias) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %value = load i32, ptr addrspace(1) %from
  %sum = add i32 %value, %bias
  store i32 %sum, ptr addrspace(1) %to
  ret void
}
