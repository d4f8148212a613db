; Constants keep their exact bits, in variables and in functions.
; RUN: cgen -mcpu=gfx1200 -print-after=read -stop-after=read %s 2>&1 | FileCheck %s
; RUN: llvm-as %s -o - | cgen -mcpu=gfx1200 -print-after=read -stop-after=read 2>&1 | FileCheck %s

; CHECK: @floats {{.*}} = 0000803f0100000000000080000080ff0000c07f
@floats = addrspace(1) global [5 x float] [float 1.0, float 0x36A0000000000000, float -0.0, float 0xFFF0000000000000, float 0x7FF8000000000000]
; LLVM's own way of writing decimals has a short path, which ends where powers of ten are inexact.
; CHECK: @decimals {{.*}} = 9a9999999999b93fc0e19760573476c38e057890bfcaa13c000000000000008000000080ecf74741{{$}}
@decimals = addrspace(1) global [5 x double] [double 1.000000e-01, double -9.999999e+16, double 1.234567e-16, double -0.000000e+00, double 3.141593e+06]
; CHECK: @other_decimals {{.*}} = 9a70d8cef90e673ccd01e405a5ab21467dc39425ad49b2549bf2d71a0000f03f0000000000002840{{$}}
@other_decimals = addrspace(1) global [5 x double] [double 1.000003e-17, double 7.000001e+29, double 1.000000e+100, double 1.0000001e+00, double 12.000000e+00]
; CHECK: @halves {{.*}} = 00c10100ff7b803f
@halves = addrspace(1) global { half, half, half, bfloat } { half -2.5, half 0xH0001, half 65504.0, bfloat 1.0 }
; CHECK: @wide {{.*}} = feffffffffffffffffffffffffffffff00000000000000000100000000000000
@wide = addrspace(1) global [2 x i128] [i128 -2, i128 18446744073709551616]
; CHECK: @bits {{.*}} = 0d{{$}}
@bits = addrspace(1) global <4 x i1> <i1 true, i1 false, i1 true, i1 true>
; CHECK: constant @text {{.*}} = 615c0a00
@text = addrspace(4) constant [4 x i8] c"a\\\0A\00"
; CHECK: @table {{.*}} = 0700{{.*}}, at 8 @floats+12, at 16 @wide_value+0
@table = addrspace(1) global { i8, ptr addrspace(1), ptr } { i8 7, ptr addrspace(1) getelementptr ([5 x float], ptr addrspace(1) @floats, i32 0, i32 3), ptr @wide_value }
; CHECK: @shared space 3 size 64 align 4 undef
@shared = addrspace(3) global [16 x i32] poison

; CHECK-LABEL: i65 @wide_value
; CHECK: [[WORDS:%[0-9]+]]: i96 = pack -1, -1, 1
; CHECK-NEXT: i65 = trunc [[WORDS]]
define i65 @wide_value() {
  ret i65 -1
}

; A phi's constants are built in the entry block, and a predecessor is named once.
; CHECK-LABEL: @in_phi
; CHECK: [[SPLAT:%[0-9]+]]: <2 x i32> = compose 3, 3
; CHECK: switch
; CHECK: phi [[SPLAT]] from b1{{$}}
define <2 x i32> @in_phi(i32 %x) {
entry:
  switch i32 %x, label %next [ i32 1, label %next ]
next:
  %v = phi <2 x i32> [ splat (i32 3), %entry ], [ splat (i32 3), %entry ], [ zeroinitializer, %dead ]
  ret <2 x i32> %v
dead:
  br label %next
}

; CHECK: alias @other {{.*}} at 0 @floats+4
@other = alias float, getelementptr (i8, ptr addrspace(1) @floats, i64 4)
