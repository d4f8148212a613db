; The source of old-15.bc and old-19.bc: `llvm-as-15 -opaque-pointers` and `llvm-as-19`.

%entry = type { i32, [2 x half] }

@table = internal addrspace(4) constant [2 x %entry] [%entry { i32 1, [2 x half] [half 1.0, half 2.0] }, %entry zeroinitializer]
@count = protected addrspace(1) global i64 0, align 8

define internal fastcc float @scale(float %x) noinline {
  %y = fdiv nnan float %x, 3.0, !fpmath !0
  %z = call float @llvm.fabs.f32(float %y)
  ret float %z
}

define amdgpu_kernel void @kernel(ptr addrspace(1) noalias %out, i32 %n) #0 {
entry:
  %slot = alloca <2 x i32>, align 8, addrspace(5)
  store volatile <2 x i32> <i32 1, i32 -2>, ptr addrspace(5) %slot
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = load half, ptr addrspace(4) getelementptr inbounds ([2 x %entry], ptr addrspace(4) @table, i64 0, i64 0, i32 1, i64 1)
  %start = fpext half %first to float
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi float [ %start, %entry ], [ %y, %loop ]
  %y = tail call fastcc float @scale(float %x)
  %next = add nuw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  %old = atomicrmw add ptr addrspace(1) @count, i64 1 syncscope("agent") monotonic
  %place = getelementptr inbounds float, ptr addrspace(1) %out, i32 %id
  store float %y, ptr addrspace(1) %place
  ret void
}

declare float @llvm.fabs.f32(float)
declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { "target-cpu"="gfx900" }

!0 = !{float 2.5}
