; Any name stays text: the JSON is valid and gives it back, and the table escapes what is unprintable.
; RUN: cp %s 'a "file".ll' && cgen -mcpu=gfx1200 'a "file".ll' -filetype=null --report=json > report.json
; RUN: python3 -c 'import json; report = json.load(open("report.json", encoding="utf-8")); \
; RUN:     kernel = report["functions"][0]; bank = kernel["pressure"][0]; \
; RUN:     print(ascii([report["file"], kernel["name"], bank["block"]] + [v["name"] for v in bank["live"]]))' \
; RUN:     | FileCheck %s --check-prefix=JSON
; JSON: ['a "file".ll', 'gr\xf6\xdfe "x"', '%s %n', 'back\\slash', 'line\n\x1b[2J', 'not \ufffd\ufffd utf', '\U0001f680'
; RUN: cgen -mcpu=gfx1200 %s -filetype=null --report | FileCheck %s
; CHECK: @"größe \22x\22"
; CHECK: in %"%s %n"
; CHECK-NEXT: %"back\5Cslash"(2) %"line\0A\1B[2J" %"not \FF\C3 utf" %"🚀"

; Several files give a line of JSON each, and one with an error gives none.
; RUN: echo broken > broken.ll && cp %s copy.ll
; RUN: not cgen -mcpu=gfx1200 %s broken.ll copy.ll -filetype=null --report=json > lines 2> errors
; RUN: python3 -m json.tool --json-lines < lines | grep -c '"processor"' | grep -x 2
; RUN: not cgen -mcpu=gfx1200 %s --report=xml 2>&1 | grep 'the choices are table, json'

define amdgpu_kernel void @"größe \22x\22"(ptr addrspace(1) %"back\5Cslash", i32 %"line\0A\1B[2J",
                                           i32 %"not \FF\C3 utf", i32 %"🚀") {
"%s %n":
  store volatile i32 %"line\0A\1B[2J", ptr addrspace(1) %"back\5Cslash"
  store volatile i32 %"not \FF\C3 utf", ptr addrspace(1) %"back\5Cslash"
  store volatile i32 %"🚀", ptr addrspace(1) %"back\5Cslash"
  ret void
}
