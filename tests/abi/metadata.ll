; A runtime reads the same about a kernel as it would from llc, registers apart.
; RUN: for version in 4 5 6; do for cpu in gfx803 gfx90a gfx1200; do for tool in llc cgen; do \
; RUN:   $tool -mtriple=amdgcn-amd-amdhsa -mcpu=$cpu -amdhsa-code-object-version=$version %s -filetype=obj -o %t.o && \
; RUN:   llvm-readelf --notes %t.o | grep -vE 'gpr_count|NT_AMDGPU' > %t.$tool || exit 1; \
; RUN: done; diff %t.llc %t.cgen || exit 1; done; done

@tile = internal addrspace(3) global [10 x double] poison, align 8

define amdgpu_kernel void @described(ptr addrspace(1) noalias readonly %input, i8 %small,
    ptr addrspace(3) align 16 %shared, <3 x double> %wide, ptr addrspace(4) %picture,
    ptr addrspace(4) byref([5 x i16]) align 2 %table) #0
    !kernel_arg_type !0 !kernel_arg_base_type !0 !kernel_arg_type_qual !1 !kernel_arg_access_qual !2
    !reqd_work_group_size !3 !work_group_size_hint !3 {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %count = load i32, ptr addrspace(4) %hidden
  store volatile i32 %count, ptr addrspace(3) @tile
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-heap-ptr" "amdgpu-no-default-queue"
                  "amdgpu-max-num-workgroups"="10,20,30" "uniform-work-group-size"="true" }

!opencl.ocl.version = !{!4}
!llvm.printf.fmts = !{!5, !6}
!0 = !{!"float*", !"char", !"int*", !"double3", !"image2d_t", !"struct table"}
!1 = !{!"restrict const", !"", !"volatile", !"", !"", !""}
!2 = !{!"none", !"none", !"none", !"none", !"read_only", !"none"}
!3 = !{i32 8, i32 4, i32 2}
!4 = !{i32 2, i32 0}
!5 = !{!"1:1:4:%d\5Cn"}
!6 = !{!"2:0:plain"}
