; The report names the values that are alive at each peak: parameters, loads that were merged, phis,
; and what inlining brought in. It says what limits the occupancy, and what was spilled.
; RUN: cgen -mcpu=gfx900 %s -filetype=obj -o with.o --report | FileCheck %s
; CHECK:      pressure.ll for gfx900
; CHECK-NEXT: sgprs vgprs agprs scratch_bytes dynamic_stack lds_bytes wave_size occupancy spilled limited_by kernel
; CHECK-NEXT: {{[0-9]+ +[0-9]+}} 0 0 0 0 64 10 0 - @light
; CHECK-NEXT: {{[0-9]+ +[0-9]+}} 0 0 0 32768 64 2 0 lds @shares
; CHECK-NEXT: {{[0-9]+ +[0-9]+}} 0 0 0 0 64 7 0 vgprs @heavy
; CHECK-NEXT: {{[0-9]+}} 24 0 {{[1-9][0-9]*}} 0 0 64 10 [[#SPILLED:]] - @spills

; It does not change the code, and does not depend on threads. Bitcode gives the same names.
; RUN: cgen -mcpu=gfx900 %s -filetype=obj -o without.o | cmp - /dev/null && cmp with.o without.o
; RUN: cgen -mcpu=gfx900 %s -filetype=null --report=json > one.json
; RUN: cgen -mcpu=gfx900 %s -filetype=null --report=json -j 3 | cmp - one.json
; RUN: llvm-as %s -o t.bc && cgen -mcpu=gfx900 t.bc -filetype=null --report=json > bitcode.json
; RUN: python3 %S/Inputs/check_report.py one.json bitcode.json with.o

; It makes way for code that goes to the standard output.
; RUN: cgen -mcpu=gfx900 %s -filetype=obj -o - --report 2> errors | cmp - with.o && FileCheck %s < errors

; CHECK:      {{^}}@light
; CHECK-NEXT: sgpr: peak
; CHECK-NEXT: %in(2) %out(2) %count
; CHECK-NEXT: vgpr: peak 21, 64 available; at {{.*}}pressure.ll:[[#@LINE+13]] in %loop
; CHECK-NEXT: {{^}} %id %place %first %second %sum %row(16){{$}}
define amdgpu_kernel void @light(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %count) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr <32 x i32>, ptr addrspace(1) %in, i32 %id
  %first = load i32, ptr addrspace(1) %place, align 16
  %beside = getelementptr i32, ptr addrspace(1) %place, i32 1
  %second = load i32, ptr addrspace(1) %beside
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [%first, %entry], [%mixed, %loop]
  %row = load volatile <16 x i32>, ptr addrspace(1) %place
  store volatile <16 x i32> %row, ptr addrspace(1) %place
  %product = mul i32 %sum, %second
  %mixed = xor i32 %product, %first
  %next = add i32 %round, 1
  %goes_on = icmp ult i32 %next, %count
  br i1 %goes_on, label %loop, label %done
done:
  %target = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %mixed, ptr addrspace(1) %target
  ret void
}

@tile = internal addrspace(3) global [8192 x i32] undef

define amdgpu_kernel void @shares(i32 %value) "amdgpu-flat-work-group-size"="1,256" {
  store volatile i32 %value, ptr addrspace(3) @tile
  ret void
}

; What has no name goes by its number.
; CHECK:      {{^}}@heavy
; CHECK:      vgpr: peak 3{{[3-6]}}, 64 available; at {{.*}}pressure.ll:[[#@LINE+3]] in %1 of @touch
; CHECK-NEXT: @touch%2(32)
define internal void @touch(ptr addrspace(1) %0) alwaysinline {
  %2 = load volatile <32 x i32>, ptr addrspace(1) %0
  store volatile <32 x i32> %2, ptr addrspace(1) %0
  ret void
}

define amdgpu_kernel void @heavy(ptr addrspace(1) %rows) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr <32 x i32>, ptr addrspace(1) %rows, i32 %id
  call void @touch(ptr addrspace(1) %place)
  ret void
}

; CHECK:      {{^}}@spills
; CHECK:      vgpr: peak 3{{[3-6]}}, 24 available; spilled [[#SPILLED]] (*), stores [[#SPILLED]], reloads [[#SPILLED]];
; CHECK-NEXT: %kept(16)* %brief(16){{$}}
define amdgpu_kernel void @spills(ptr addrspace(1) %rows) "amdgpu-num-vgpr"="24" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr <16 x i32>, ptr addrspace(1) %rows, i32 %id
  %kept = load volatile <16 x i32>, ptr addrspace(1) %place
  %brief = load volatile <16 x i32>, ptr addrspace(1) %place
  store volatile <16 x i32> %brief, ptr addrspace(1) %place
  store volatile <16 x i32> %kept, ptr addrspace(1) %place
  ret void
}
