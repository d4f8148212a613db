; Exits with 0 if wide-callee.ll gives (2^200 + 5) * -3 + 2^255 + 2^100, with its last byte inverted.
declare i256 @multiply_add(i256, i32, i256, i8)

define i32 @main() {
  %result = call i256 @multiply_add(
      i256 u0x100000000000000000000000000000000000000000000000005, i32 -3,
      i256 u0x8000000000000000000000000000000000000010000000000000000000000000, i8 -1)
  %is_wrong = icmp ne i256 %result,
      u0x7ffffffffffffd0000000000000000000000000fffffffffffffffffffffff0e
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
