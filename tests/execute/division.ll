; Division is correctly rounded, also where its steps have to be scaled.
; LET: pairs = lambda values: ([x for x in values for y in values], [y for x in values for y in values])
; LET: a, b = pairs([single(x) for x in (1, -3, 0.1, 1e-45, 7e-42, 2e-38, 3e-33, 1e20, 9e37, 3e38)])
; LAUNCH: singles --global-size 100 --local-size 100 f32[]:{a} f32[]:{b}
; EXPECT 0: [x / y if abs(x / y) < 3.4028235e38 else x / y * inf for x, y in zip(a, b)]
; LET: a, b = pairs([1, -3, 0.1, 5e-324, 7e-315, 3e-308, 3e-300, 1e170, 5e307, 1.7e308])
; LAUNCH: doubles --global-size 100 --local-size 100 f64[]:{a} f64[]:{b}
; EXPECT 0: [x / y for x, y in zip(a, b)]
; LET: a = [0.5, 2, 3, 5e-324, 7e-315, 1e-250, 1e170, 1.7e308]
; LAUNCH: roots --global-size 8 --local-size 8 f64[]:{a}
; EXPECT 0: map(sqrt, a)

define amdgpu_kernel void @singles(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr float, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr float, ptr addrspace(1) %b, i32 %id
  %x = load float, ptr addrspace(1) %a.at
  %y = load float, ptr addrspace(1) %b.at
  %quotient = fdiv float %x, %y
  store float %quotient, ptr addrspace(1) %a.at
  ret void
}

define amdgpu_kernel void @doubles(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr double, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr double, ptr addrspace(1) %b, i32 %id
  %x = load double, ptr addrspace(1) %a.at
  %y = load double, ptr addrspace(1) %b.at
  %quotient = fdiv double %x, %y
  store double %quotient, ptr addrspace(1) %a.at
  ret void
}

define amdgpu_kernel void @roots(ptr addrspace(1) %a) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr double, ptr addrspace(1) %a, i32 %id
  %x = load double, ptr addrspace(1) %at
  %root = call double @llvm.sqrt.f64(double %x)
  store double %root, ptr addrspace(1) %at
  ret void
}
