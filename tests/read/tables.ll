; Arrays of plain numbers have a quick way through the reader. It gives what the general one does,
; and leaves to that whatever it does not know.
; RUN: split-file %s %t && cgen -mcpu=gfx900 -filetype=obj %t/good.ll -o %t/good.o
; RUN: llvm-readelf -x .rodata -S %t/good.o | FileCheck %s
; RUN: not cgen -mcpu=gfx900 %t/short.ll -o /dev/null 2>&1 | grep 'has 2 members, and its type'
; RUN: not cgen -mcpu=gfx900 %t/long.ll -o /dev/null 2>&1 | grep 'has 3 members, and its type'
; RUN: not cgen -mcpu=gfx900 %t/mixed.ll -o /dev/null 2>&1 | grep 'error: .*i16'

; CHECK:      .bss NOBITS {{[0-9a-f]+ [0-9a-f]+}} 000008
; CHECK:      0x00000000 0100feff 00800000 01000000 ffffffff
; CHECK-NEXT: 0x00000010 0000803f 000000c0 07000000 00000000
; CHECK-NEXT: 0x00000020 ffffffff ffffff7f 00000000 0000f03f

;--- good.ll
@halves = addrspace(4) constant [4 x i16] [i16 1, i16 -2, i16 32768, i16 0]
@words = addrspace(4) constant [2 x i32] [ i32 1, ; a comment
                                           i32 -1 ]
@floats = addrspace(4) constant [2 x float] [float 1.0, float 0xC000000000000000]
@open = addrspace(4) constant [2 x i32] [i32 7, i32 poison]
@long = addrspace(4) constant [1 x i64] [i64 9223372036854775807]
@double = addrspace(4) constant [1 x double] [double 1.0]
@zeros = addrspace(1) global [2 x i32] [i32 0, i32 0]
;--- short.ll
@short = addrspace(4) constant [3 x i32] [i32 1, i32 2]
;--- long.ll
@long = addrspace(4) constant [2 x i32] [i32 1, i32 2, i32 3]
;--- mixed.ll
@mixed = addrspace(4) constant [2 x i32] [i32 1, i16 2]
