; One kernel for each liberty that generated IR takes. The file has no triple, no data layout and no
; declarations. llc refuses some of this, so only cgen's code is run.
; CGEN: -O2

; LAUNCH: undeclared --global-size 64 --local-size 64 i32[64]
; EXPECT 0: [bin(i).count("1") for i in range(64)]
define amdgpu_kernel void @undeclared(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %ones = call i32 @llvm.ctpop.i32(i32 %id)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %ones, ptr addrspace(1) %to
  ret void
}

; LAUNCH: typed_pointers --global-size 64 --local-size 64 i32[128]
; EXPECT 0: [i // 2 if i % 2 else 0 for i in range(128)]
define amdgpu_kernel void @typed_pointers(i8 addrspace(1)* %bytes) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pairs = bitcast i8 addrspace(1)* %bytes to { i32, i32 } addrspace(1)*
  %to = getelementptr { i32, i32 }, { i32, i32 } addrspace(1)* %pairs, i32 %id, i32 1
  store i32 %id, i32 addrspace(1)* %to
  ret void
}

; The volatile access keeps the array in memory.
; LAUNCH: flat_alloca --global-size 64 --local-size 64 i32[64]
; EXPECT 0: [[3, 5, 7, i][i % 4] for i in range(64)]
define amdgpu_kernel void @flat_alloca(ptr addrspace(1) %out) {
  %array = alloca [4 x i32]
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %all = insertvalue [4 x i32] [i32 3, i32 5, i32 7, i32 0], i32 %id, 3
  store [4 x i32] %all, ptr %array
  %index = and i32 %id, 3
  %from = getelementptr i32, ptr %array, i32 %index
  %chosen = load volatile i32, ptr %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %chosen, ptr addrspace(1) %to
  ret void
}

; LAUNCH: flat_arguments --global-size 64 --local-size 64 i32[64] i32[]:{list(range(64))}
; EXPECT 0: [i * i for i in range(64)]
define amdgpu_kernel void @flat_arguments(ptr %out, ptr %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr %in, i32 %id
  %x = load i32, ptr %from
  %square = mul i32 %x, %x
  %to = getelementptr i32, ptr %out, i32 %id
  store i32 %square, ptr %to
  ret void
}

; LAUNCH: loose_suffix --global-size 64 --local-size 64 f32[64]
; NEAR 0: [2 ** (i / 4) for i in range(64)]
define amdgpu_kernel void @loose_suffix(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %whole = uitofp i32 %id to float
  %x = fmul float %whole, 0.25
  %power = call float @llvm.exp2.float(float %x)
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %power, ptr addrspace(1) %to
  ret void
}

; LAUNCH: helpers --global-size 128 --local-size 64 i32[128]
; EXPECT 0: [i + 1 for i in range(128)]
define amdgpu_kernel void @helpers(ptr %out) {
  %id = call i32 @global_id()
  %next = add i32 %id, 1
  call void @put(ptr %out, i32 %id, i32 %next)
  ret void
}

define internal i32 @global_id() {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %base = mul i32 %group, 64
  %id = add i32 %base, %item
  ret i32 %id
}

define internal void @put(ptr %out, i32 %index, i32 %value) alwaysinline {
  %to = getelementptr i32, ptr %out, i32 %index
  store i32 %value, ptr %to
  ret void
}
