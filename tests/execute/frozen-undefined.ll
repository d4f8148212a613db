; A frozen value is one value for all its uses, also where it is uniform and was never set. Scalar
; code and per-lane code must not read different lanes' junk.
; CGEN: -verify-machineinstrs
; LAUNCH: frozen --global-size 64 --local-size 64 i32[128]:7 i32:1 f32:2
; EXPECT 0: [0] * 128
; LAUNCH: wrapped --global-size 1 --local-size 1 i32[2] i32:-1
; EXPECT 0: [-4, 1]

define amdgpu_kernel void @frozen(ptr addrspace(1) %out, i32 %n, float %x) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %sets = icmp eq i32 %n, 0
  br i1 %sets, label %set, label %join
set:
  %loaded = load volatile i32, ptr addrspace(1) %out
  %is.small = icmp ult i32 %loaded, 5
  %sum = fadd float %x, 1.0
  br label %join
join:
  %maybe.flag = phi i1 [ undef, %entry ], [ %is.small, %set ]
  %maybe.real = phi float [ poison, %entry ], [ %sum, %set ]
  %flag = freeze i1 %maybe.flag
  %scalar = zext i1 %flag to i32
  %by.product = mul i32 %scalar, %id
  %by.select = select i1 %flag, i32 %id, i32 0
  %flag.error = xor i32 %by.product, %by.select
  %bits = bitcast float %maybe.real to i32
  %word = freeze i32 %bits
  %is.odd = trunc i32 %word to i1
  %place = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id
  %next = getelementptr i32, ptr addrspace(1) %place, i32 1
  %low = and i32 %word, 1
  store i32 %flag.error, ptr addrspace(1) %place
  store volatile i32 %low, ptr addrspace(1) %next
  br i1 %is.odd, label %odd, label %end
odd:
  %high = xor i32 %low, 1
  store volatile i32 %high, ptr addrspace(1) %next
  br label %end
end:
  ret void
}

; The sum breaks its promise. Frozen, it is some number, and the comparison must be of that number.
define amdgpu_kernel void @wrapped(ptr addrspace(1) %out, i32 %n) {
  %half = lshr i32 %n, 1
  %sum = add nsw i32 %half, 2147483645
  %frozen = freeze i32 %sum
  %sign = lshr i32 %frozen, 31
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %frozen, ptr addrspace(1) %out
  store i32 %sign, ptr addrspace(1) %next
  ret void
}
